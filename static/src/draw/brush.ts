import { brush, type D3BrushEvent } from "d3-brush";
import { pointer } from "d3-selection";
import { changes } from "../memo";
import { clamp } from "../numbers";
import { type Box, rounded } from "../state/state";
import type { Size } from "../ui/dom";
import { ARROWS } from "../ui/keys";
import { type Bounds, boundsOf, type Plot, type Scale } from "./plot";

type Corners = [[number, number], [number, number]];

export const BRUSH_KEYS =
  "Enter starts a brush, arrow keys move it, Shift with arrow keys resizes it, Escape clears it.";

const KEY_STEP = 12;
/** A press that moves less than this many pixels is a click. */
const SLOP = 3;

interface Handlers {
  /** Whether a side at the edge of the plot reaches to infinity, so that it holds on another direction's axes. */
  open: boolean;
  change(box: Box | null, dragging?: boolean): void;
  /** A click, and whether it fell outside an existing brush. The brush is left as it was. */
  click(x: number, y: number, outside: boolean): void;
}

/** Adds a brush that works by mouse, touch and keyboard. The function it gives shows the state's box. */
export function addBrush(plot: Plot, { open, change, click }: Handlers) {
  const layer = plot.svg.append("g").attr("class", "brush");
  const behaviour = brush()
    .keyModifiers(false)
    .filter((event) => !event.button && !event.shiftKey && !(event.touches?.length > 1));
  const resized = changes();
  const moved = changes();
  let view: { x: Scale; y: Scale; bounds: Bounds; box: Box | null };
  let press: { at: [number, number]; dragged: boolean } | null = null;

  function toBox([[left, top], [right, bottom]]: Corners): Box {
    const { x, y, bounds } = view;
    const side = (scale: Scale, at: number, atEdge: boolean, sign: number) =>
      open && atEdge ? sign * Number.POSITIVE_INFINITY : rounded(scale.invert(at));
    return [
      side(x, left, left <= bounds.left, -1),
      side(y, bottom, bottom >= bounds.bottom, -1),
      side(x, right, right >= bounds.right, 1),
      side(y, top, top <= bounds.top, 1),
    ];
  }

  function corners(): Corners | null {
    const { x, y, bounds, box } = view;
    if (!box) return null;
    // A scale gives NaN for infinity.
    const finite = (value: number) => clamp(value, -1e30, 1e30);
    const corner = (across: number, up: number): [number, number] => [
      clamp(x(finite(across)), bounds.left, bounds.right),
      clamp(y(finite(up)), bounds.top, bounds.bottom),
    ];
    return [corner(box[0], box[3]), corner(box[2], box[1])];
  }

  const sync = () => layer.call(behaviour.move, corners());
  const where = ({ sourceEvent }: D3BrushEvent<unknown>) =>
    pointer(sourceEvent.changedTouches?.[0] ?? sourceEvent, layer.node());

  behaviour.on("start brush end", (event: D3BrushEvent<unknown>) => {
    if (!event.sourceEvent) return;
    const [px, py] = where(event);
    if (event.type === "start") press = { at: [px, py], dragged: false };
    if (!press) return;
    press.dragged ||= Math.hypot(px - press.at[0], py - press.at[1]) >= SLOP;
    if (press.dragged && event.type === "brush" && event.selection) {
      view.box = toBox(event.selection as Corners);
      change(view.box, true);
    }
    if (event.type !== "end") return;
    const { dragged } = press;
    press = null;
    if (dragged) change(view.box);
    sync();
    const now = corners();
    if (!dragged)
      click(px, py, !!now && (px < now[0][0] || px > now[1][0] || py < now[0][1] || py > now[1][1]));
  });

  plot.svg.attr("tabindex", 0).on("keydown.brush", (event: KeyboardEvent) => {
    const { left, top, right, bottom } = view.bounds;
    const now = corners();
    const arrow = ARROWS[event.key];
    if (event.key === "Escape") {
      change(null);
    } else if (!now && (arrow || event.key === "Enter")) {
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      change(
        toBox([
          [x, top],
          [right, y],
        ]),
      );
    } else if (now && arrow) {
      const [[x0, y0], [x1, y1]] = now;
      const resize = event.shiftKey;
      const dx = clamp(KEY_STEP * arrow[0], resize ? x0 + 1 - x1 : left - x0, right - x1);
      const dy = clamp(KEY_STEP * arrow[1], resize ? y0 + 1 - y1 : top - y0, bottom - y1);
      view.box = toBox([resize ? [x0, y0] : [x0 + dx, y0 + dy], [x1 + dx, y1 + dy]]);
      change(view.box);
    } else {
      return;
    }
    event.preventDefault();
  });

  return (size: Size, x: Scale, y: Scale, box: Box | null) => {
    view = { x, y, bounds: boundsOf(size), box };
    // The brush starts from the margins too, since the fits that matter most lie at the plot's edge.
    if (resized(size))
      layer.call(
        behaviour.extent([
          [0, 0],
          [size.width, size.height],
        ]),
      );
    if (moved(x, y, box) && !press) sync();
  };
}
