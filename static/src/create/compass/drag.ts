import { el, setVariables } from "../../ui/dom";
import { thumbnail } from "../gallery";
import type { Compass, Place } from "./compass";
import { imageOf } from "./tiles";

const LEAST_PIXELS = 5;

/** Lets any tile in `host` be dragged to an element with `data-place`. Pointer events serve touch as well. */
export function enableDragging(host: HTMLElement, { study, pool, put, signal }: Compass): void {
  function begin(down: PointerEvent) {
    const tile = imageOf(down.target);
    if (!tile || down.button) return;
    const image = Number(tile.dataset.image);
    const ghost = el("div.ghost", {}, thumbnail(study, pool, image));
    const gesture = new AbortController();
    const until = { signal: gesture.signal };
    let over: HTMLElement | null = null;

    function move({ clientX: x, clientY: y }: PointerEvent) {
      if (!ghost.isConnected && Math.hypot(x - down.clientX, y - down.clientY) < LEAST_PIXELS) return;
      if (!ghost.isConnected) host.append(ghost);
      setVariables(ghost, { x: `${x}px`, y: `${y}px` });
      over?.classList.remove("over");
      over = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-place]") ?? null;
      if (over?.contains(tile)) over = null;
      over?.classList.add("over");
    }

    function end({ type }: Event) {
      gesture.abort();
      ghost.remove();
      over?.classList.remove("over");
      if (over && type === "pointerup") put(image, over.dataset.place as Place);
    }

    // On the document, so that the image is placed before the window's listener writes the address.
    document.addEventListener("pointermove", move, until);
    document.addEventListener("pointerup", end, until);
    document.addEventListener("pointercancel", end, until);
    document.addEventListener("keydown", (event) => event.key === "Escape" && end(event), until);
    signal.addEventListener("abort", end, until);
  }
  host.addEventListener("pointerdown", begin, { signal });
}
