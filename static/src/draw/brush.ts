import { changes } from "../memo";
import { clamp } from "../numbers";
import { type Box, rounded } from "../state/state";
import { type Drag, type Point, pointIn, watchPresses } from "../ui/drags";
import { ARROWS } from "../ui/keys";
import type { Bounds, Plot, Scale } from "./plot";

export const BRUSH_KEYS =
  "Enter starts a brush, arrow keys move it, Shift with arrow keys resizes it, Escape clears it.";

const KEY_STEP = 12;
/** How near a side a press takes hold of it, in CSS pixels. */
const GRIP = 4;
/** A finger's brush is at least this wide and high, so that a stray swipe selects nothing. */
const LEAST_BY_TOUCH = 14;

type Side = keyof Bounds;
const SIDES: Side[] = ["left", "top", "right", "bottom"];
const COMPASS = { top: "n", bottom: "s", left: "w", right: "e" };

interface Handlers {
  /** Whether a side at the edge of the plot reaches to infinity, so that it holds on another direction's axes. */
  open: boolean;
  change(box: Box | null, dragging?: boolean): void;
  /** A click, and whether it fell outside an existing brush. The brush is left as it was. */
  click(x: number, y: number, outside: boolean): void;
  /** The drag that a press starts in place of the brush's, if any. */
  instead?(from: Point, press: PointerEvent): Drag | false;
}

/** A plot's scales, and the part of it that they cover. */
export interface Axes {
  x: Scale;
  y: Scale;
  bounds: Bounds;
}

const holds = ({ left, top, right, bottom }: Bounds, [x, y]: Point, margin = 0) =>
  x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;

/** Moves some of a rectangle's sides. With all four, it stays whole and inside `bounds`. */
function shifted(area: Bounds, sides: Side[], [dx, dy]: Point, bounds: Bounds): Bounds {
  if (sides.length === SIDES.length) {
    dx = clamp(dx, bounds.left - area.left, bounds.right - area.right);
    dy = clamp(dy, bounds.top - area.top, bounds.bottom - area.bottom);
  }
  const [x0, y0, x1, y1] = SIDES.map((side, i) => area[side] + (sides.includes(side) ? [dx, dy][i % 2] : 0));
  return { left: Math.min(x0, x1), top: Math.min(y0, y1), right: Math.max(x0, x1), bottom: Math.max(y0, y1) };
}

/** Adds a brush that works by mouse, touch and keyboard. The function it gives shows the state's box. */
export function addBrush(plot: Plot, { open, change, click, instead }: Handlers) {
  const outline = plot.svg.append("g").attr("class", "brush").append("rect").attr("class", "selection");
  const moved = changes();
  let view: (Axes & { box: Box | null }) | undefined;

  function toBox({ x, y, bounds }: Axes, { left, top, right, bottom }: Bounds): Box {
    const side = (scale: Scale, at: number, atEdge: boolean, sign: number) =>
      open && atEdge ? sign * Number.POSITIVE_INFINITY : rounded(scale.invert(at));
    return [
      side(x, left, left <= bounds.left, -1),
      side(y, bottom, bottom >= bounds.bottom, -1),
      side(x, right, right >= bounds.right, 1),
      side(y, top, top <= bounds.top, 1),
    ];
  }

  /** The part of the brush that is in view. */
  function shown(): Bounds | null {
    if (!view?.box) return null;
    const { x, y, bounds } = view;
    // A scale gives NaN for infinity.
    const [x0, y0, x1, y1] = view.box.map((value) => clamp(value, -1e30, 1e30));
    const [left, right] = [x0, x1].map((value) => clamp(x(value), bounds.left, bounds.right));
    const [top, bottom] = [y1, y0].map((value) => clamp(y(value), bounds.top, bounds.bottom));
    return { left, top, right, bottom };
  }

  /** The sides that a drag from a point moves; none where it starts a new brush. */
  function gripped(at: Point): Side[] {
    const area = shown();
    if (!view || !area || !holds(area, at, GRIP)) return [];
    const { bounds } = view;
    // After a zoom a brush may reach out of view, and moving what is left of it would cut it.
    if (!open && SIDES.some((side) => area[side] === bounds[side])) return [];
    const near = (sides: Side[], place: number) =>
      sides.filter((side) => Math.abs(area[side] - place) <= GRIP).slice(-1);
    const sides = [...near(["top", "bottom"], at[1]), ...near(["left", "right"], at[0])];
    return sides.length ? sides : SIDES;
  }

  function drag(from: Point, press: PointerEvent): Drag {
    const [x, y] = from;
    const taken = gripped(from);
    const start = (taken.length && shown()) || { left: x, top: y, right: x, bottom: y };
    const least = press.pointerType === "touch" && !taken.length ? LEAST_BY_TOUCH : 0;
    let box: Box | undefined;
    return {
      move(to) {
        if (!view) return;
        const area = shifted(
          start,
          taken.length ? taken : ["right", "bottom"],
          [to[0] - x, to[1] - y],
          view.bounds,
        );
        if (area.right - area.left < least || area.bottom - area.top < least) return;
        box = toBox(view, area);
        change(box, true);
      },
      end: () => box && change(box),
    };
  }

  watchPresses(plot.host, {
    drag: (from, press) => instead?.(from, press) || drag(from, press),
    click(at) {
      const area = shown();
      click(...at, area !== null && !holds(area, at));
    },
  });
  plot.host.addEventListener("pointermove", (event) => {
    if (event.buttons) return;
    const sides = gripped(pointIn(plot.host, event));
    const resize = `${sides.map((side) => COMPASS[side]).join("")}-resize`;
    plot.host.style.cursor = sides === SIDES ? "move" : sides.length ? resize : "";
  });

  plot.svg.attr("tabindex", 0).on("keydown.brush", (event: KeyboardEvent) => {
    const arrow = ARROWS[event.key];
    if (!view || event.defaultPrevented || event.altKey) return;
    const { bounds } = view;
    const area = shown();
    if (event.key === "Escape") {
      view.box = null;
    } else if (!area && (arrow || event.key === "Enter")) {
      const [left, bottom] = [(bounds.left + bounds.right) / 2, (bounds.top + bounds.bottom) / 2];
      view.box = toBox(view, { ...bounds, left, bottom });
    } else if (area && arrow) {
      const sides: Side[] = event.shiftKey ? ["right", "bottom"] : SIDES;
      view.box = toBox(view, shifted(area, sides, [KEY_STEP * arrow[0], KEY_STEP * arrow[1]], bounds));
    } else {
      return;
    }
    change(view.box);
    event.preventDefault();
  });

  return ({ x, y, bounds }: Axes, box: Box | null) => {
    view = { x, y, bounds, box };
    if (!moved(x, y, box)) return;
    const area = shown();
    outline.attr("display", area ? null : "none");
    if (!area) return;
    outline
      .attr("x", area.left)
      .attr("y", area.top)
      .attr("width", area.right - area.left)
      .attr("height", area.bottom - area.top);
  };
}
