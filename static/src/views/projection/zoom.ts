import type { Axes } from "../../draw/brush";
import type { Plot } from "../../draw/plot";
import type { Store } from "../../state/store";
import { button, setEnabled } from "../../ui/controls";
import { el } from "../../ui/dom";
import { type Drag, type Point, pointIn } from "../../ui/drags";
import { ARROWS } from "../../ui/keys";
import { rezoom } from "./layout";

const STEP = 1.6;
const KEY_STEP = 40;

export const ZOOM_KEYS = "Plus and minus zoom. Arrow keys then pan, with Ctrl if there is a brush.";

/** Whether the wheel is the page's, so that zooming by it takes Ctrl. */
const pageScrolls = () => document.documentElement.scrollHeight > innerHeight;

/** Adds zooming and panning by wheel, buttons, keys and two fingers. It must come before the plot's brush. */
export function addZoom({ host, svg }: Plot, store: Store) {
  let whole: Axes | undefined;
  function change(factor: number, from?: Point, to?: Point) {
    if (whole) store.set({ zoom: rezoom(whole, store.state.zoom, factor, from, to) });
  }

  function wheel(event: WheelEvent) {
    if (!event.ctrlKey && pageScrolls()) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl.
    const rate = event.deltaMode ? 0.05 : event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.02 : 0.002;
    change(2 ** (-rate * event.deltaY), pointIn(host, event));
  }

  let fingers: { middle: Point; gap: number } | null = null;
  function pinch(event: TouchEvent) {
    const before = fingers;
    fingers = null;
    if (event.targetTouches.length !== 2) return;
    const [[x0, y0], [x1, y1]] = [...event.targetTouches].map((touch) => pointIn(host, touch));
    fingers = { middle: [(x0 + x1) / 2, (y0 + y1) / 2], gap: Math.hypot(x1 - x0, y1 - y0) || 1 };
    if (event.cancelable) event.preventDefault();
    if (before) change(fingers.gap / before.gap, before.middle, fingers.middle);
  }

  svg.on("keydown.zoom", (event: KeyboardEvent) => {
    const { zoom, region } = store.state;
    const arrow = ARROWS[event.key];
    const factor = !event.ctrlKey && !event.metaKey && { "+": STEP, "=": STEP, "-": 1 / STEP }[event.key];
    if (factor) change(factor);
    else if (arrow && zoom && !event.altKey && (event.ctrlKey || !region))
      change(1, [KEY_STEP * arrow[0], KEY_STEP * arrow[1]], [0, 0]);
    else return;
    event.preventDefault();
  });
  host.addEventListener("wheel", wheel, { passive: false });
  for (const type of ["touchstart", "touchmove", "touchend"] as const)
    host.addEventListener(type, pinch, { passive: false });

  const reset = button("Fit", () => store.set({ zoom: null }), "Fit all walks");
  return {
    element: el(
      "div.segments",
      {},
      button("+", () => change(STEP), "Zoom in"),
      button("−", () => change(1 / STEP), "Zoom out"),
      reset,
    ),
    pan: (from: Point): Drag => ({
      move(to) {
        change(1, from, to);
        from = to;
      },
    }),
    show(fitted: Axes) {
      whole = fitted;
      setEnabled(reset, store.state.zoom !== null);
    },
  };
}
