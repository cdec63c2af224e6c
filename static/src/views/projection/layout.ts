import { scaleLinear } from "d3-scale";
import { type ZoomTransform, zoomIdentity } from "d3-zoom";
import { type Bounds, boundsOf, type Scale } from "../../draw/plot";
import { clamp } from "../../numbers";
import { rounded, type Zoom } from "../../state/state";
import type { Size } from "../../ui/dom";

const INSET = 12;

export interface Scales {
  x: Scale;
  y: Scale;
  bounds: Bounds;
}

/** Scales that fit all [N, 2] positions. Both axes have one unit, because a projection shows distances. */
export function fitScales(positions: Float32Array, size: Size): Scales {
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
  const unit = Math.max(x.span / room(width), y.span / room(height)) || 0.01;
  const domain = (middle: number, length: number) => [
    middle - (unit * length) / 2,
    middle + (unit * length) / 2,
  ];
  return {
    x: scaleLinear(domain(x.middle, width), [bounds.left, bounds.right]),
    y: scaleLinear(domain(y.middle, height), [bounds.bottom, bounds.top]),
    bounds,
  };
}

const middleOf = ({ left, top, right, bottom }: Bounds): [number, number] => [
  (left + right) / 2,
  (top + bottom) / 2,
];

export function toTransform({ x, y, bounds }: Scales, zoom: Zoom | null): ZoomTransform {
  if (!zoom) return zoomIdentity;
  // A link from before a rebuild may name a place that the projection no longer has.
  const [across, down] = [
    clamp(x(zoom[1]), bounds.left, bounds.right),
    clamp(y(zoom[2]), bounds.top, bounds.bottom),
  ];
  return zoomIdentity
    .translate(...middleOf(bounds))
    .scale(zoom[0])
    .translate(-across, -down);
}

export function toZoom({ x, y, bounds }: Scales, transform: ZoomTransform): Zoom | null {
  const [across, down] = transform.invert(middleOf(bounds));
  return transform.k > 1.001
    ? [rounded(transform.k), rounded(x.invert(across)), rounded(y.invert(down))]
    : null;
}

/** The walks at one size and zoom. */
export interface Layout extends Scales {
  /** [N, 2] CSS pixels; NaN for a walk that is out of view. */
  points: Float32Array;
  zoom: number;
}

export function layOut(positions: Float32Array, scales: Scales, zoom: Zoom | null): Layout {
  const transform = toTransform(scales, zoom);
  const { bounds } = scales;
  const [x, y] = [transform.rescaleX(scales.x), transform.rescaleY(scales.y)];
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
  return { x, y, bounds, points, zoom: transform.k };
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
