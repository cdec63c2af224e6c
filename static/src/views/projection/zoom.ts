import { type D3ZoomEvent, zoom } from "d3-zoom";
import type { Plot } from "../../draw/plot";
import { changes } from "../../memo";
import { MAX_ZOOM, type Zoom } from "../../state/state";
import { button } from "../../ui/controls";
import { el } from "../../ui/dom";
import { type Scales, toTransform, toZoom } from "./layout";

const STEP = 1.6;

/** A plain drag is the brush's. The wheel is the page's too when the page scrolls, unless Ctrl is down. */
function isZoomGesture(event: MouseEvent): boolean {
  if (event.type === "wheel") return event.ctrlKey || document.documentElement.scrollHeight <= innerHeight;
  return event.shiftKey && event.type === "mousedown";
}

/** Adds zooming by wheel and buttons, and panning by Shift and drag. */
export function addZoom(plot: Plot, change: (zoom: Zoom | null) => void) {
  const behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([1, MAX_ZOOM]).filter(isZoomGesture);
  const moved = changes();
  let scales: Scales | undefined;
  behaviour.on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
    if (scales) change(toZoom(scales, transform));
  });
  plot.svg.call(behaviour);
  const reset = button("Fit", () => change(null), "Fit all walks");
  return {
    element: el(
      "div.segments",
      {},
      button("+", () => plot.svg.call(behaviour.scaleBy, STEP), "Zoom in"),
      button("−", () => plot.svg.call(behaviour.scaleBy, 1 / STEP), "Zoom out"),
      reset,
    ),
    show(fitted: Scales, state: Zoom | null) {
      if (!moved(fitted, state)) return;
      scales = fitted;
      const { left, top, right, bottom } = fitted.bounds;
      const extent: [[number, number], [number, number]] = [
        [left, top],
        [right, bottom],
      ];
      behaviour.extent(extent).translateExtent(extent);
      // Setting the transform directly, as d3 stores it, leaves a gesture in progress undisturbed.
      plot.svg.property("__zoom", toTransform(fitted, state));
      reset.disabled = !state;
    },
  };
}
