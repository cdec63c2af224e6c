import { scaleLinear } from "d3-scale";
import type { Axes } from "../../draw/brush";
import type { Bounds } from "../../draw/plot";
import { clamp } from "../../numbers";
import { MAX_ZOOM, rounded, type Zoom } from "../../state/state";
import type { Size } from "../../ui/dom";
import type { Point } from "../../ui/drags";

/** Half a thumbnail. */
const INSET = 20;

/** How much larger one axis's unit may be than the other's. */
const MOST_STRETCH = 1.8;

/** The axes say little here, so they get narrow margins. */
const boundsOf = ({ width, height }: Size): Bounds => ({
  left: 28,
  top: 12,
  right: Math.max(60, width - 12),
  bottom: Math.max(30, height - 20),
});

/** Scales that fit all [N, 2] positions. Only nearness has meaning, so one axis may be stretched to fill the plot. */
export function fitScales(positions: Float32Array, size: Size): Axes {
  const bounds = boundsOf(size);
  const [x, y] = [0, 1].map((axis) => {
    let [low, high] = [positions[axis], positions[axis]];
    for (let i = axis; i < positions.length; i += 2) {
      low = Math.min(low, positions[i]);
      high = Math.max(high, positions[i]);
    }
    return { middle: (low + high) / 2, span: high - low };
  });
  const [width, height] = [bounds.right - bounds.left, bounds.bottom - bounds.top];
  const room = (length: number) => Math.max(1, length - 2 * INSET);
  const units = [x.span / room(width), y.span / room(height)];
  const finest = Math.max(...units) / MOST_STRETCH || 0.01;
  const domain = (middle: number, length: number, unit: number) =>
    [-0.5, 0.5].map((side) => middle + side * length * Math.max(unit, finest));
  return {
    x: scaleLinear(domain(x.middle, width, units[0]), [bounds.left, bounds.right]),
    y: scaleLinear(domain(y.middle, height, units[1]), [bounds.bottom, bounds.top]),
    bounds,
  };
}

const middleOf = ({ left, top, right, bottom }: Bounds): Point => [(left + right) / 2, (top + bottom) / 2];

/** Where the middle of a zoomed view lies in the whole one. */
function centreOf({ x, y, bounds }: Axes, zoom: Zoom | null): Point {
  if (!zoom) return middleOf(bounds);
  // A link from before a rebuild may name a place that the projection no longer has.
  return [clamp(x(zoom[1]), bounds.left, bounds.right), clamp(y(zoom[2]), bounds.top, bounds.bottom)];
}

/** The zoom after magnifying by `factor` and bringing what was at one point of the view to another. */
export function rezoom(
  whole: Axes,
  zoom: Zoom | null,
  factor: number,
  from = middleOf(whole.bounds),
  to = from,
): Zoom | null {
  const { left, top } = whole.bounds;
  const before = zoom?.[0] ?? 1;
  const scale = clamp(before * factor, 1, MAX_ZOOM);
  const [middle, centre] = [middleOf(whole.bounds), centreOf(whole, zoom)];
  const [across, down] = [left, top].map((edge, axis) => {
    const wanted = centre[axis] + (from[axis] - middle[axis]) / before - (to[axis] - middle[axis]) / scale;
    const slack = (middle[axis] - edge) * (1 - 1 / scale);
    return clamp(wanted, middle[axis] - slack, middle[axis] + slack);
  });
  return scale > 1.001
    ? [rounded(scale), rounded(whole.x.invert(across)), rounded(whole.y.invert(down))]
    : null;
}

/** The walks at one size and zoom. */
export interface Layout extends Axes {
  /** [N, 2] CSS pixels; NaN for a walk that is out of view. */
  points: Float32Array;
  zoom: number;
  /** Where the top left corner of the whole view now lies. */
  origin: Point;
}

export function layOut(positions: Float32Array, whole: Axes, zoom: Zoom | null): Layout {
  const { bounds } = whole;
  const [scale, middle, centre] = [zoom?.[0] ?? 1, middleOf(bounds), centreOf(whole, zoom)];
  const [x, y] = [whole.x, whole.y].map((each, axis) =>
    each.copy().domain(each.range().map((edge) => each.invert(centre[axis] + (edge - middle[axis]) / scale))),
  );
  const [x0, dx, y0, dy] = [x(0), x(1) - x(0), y(0), y(1) - y(0)];
  const points = new Float32Array(positions.length);
  for (let i = 0; i < points.length; i += 2) {
    const across = x0 + dx * positions[i];
    const down = y0 + dy * positions[i + 1];
    const inside =
      across >= bounds.left && across <= bounds.right && down >= bounds.top && down <= bounds.bottom;
    points[i] = inside ? across : Number.NaN;
    points[i + 1] = down;
  }
  return { x, y, bounds, points, zoom: scale, origin: [x(whole.x.domain()[0]), y(whole.y.domain()[1])] };
}

export function nearestWalk({ points }: Layout, among: Uint32Array, x: number, y: number, reach: number) {
  let best: number | null = null;
  let least = reach ** 2;
  for (const walk of among) {
    const gap = (points[2 * walk] - x) ** 2 + (points[2 * walk + 1] - y) ** 2;
    if (gap < least) [best, least] = [walk, gap];
  }
  return best;
}
