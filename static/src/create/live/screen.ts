// Showing the live generator's frames, and its progress.

import type { Study } from "../../data/study";
import { el, setText } from "../../ui/dom";
import { counted } from "../../ui/words";
import type { Generator } from "./generator";

const TICK_MS = 100;
/** Work that takes less than this shows no progress, which would only flicker. */
const NOTICED_MS = 250;

export function blank({ generator: { width, height } }: Study, name: string): HTMLCanvasElement {
  return el("canvas.frame", { width, height, role: "img", "aria-label": name });
}

export const paint = (canvas: HTMLCanvasElement, image: ImageData) =>
  canvas.getContext("2d")?.putImageData(image, 0, 0);

export interface Progress {
  element: HTMLElement;
  /** Marks the page busy until `work` is done, and says why if it fails. */
  during(work: Promise<unknown>): Promise<void>;
}

export function progress(generator: Generator): Progress {
  const bar = el("progress", { hidden: true, "aria-label": "Progress" });
  const words = el("span", { role: "status" });
  const element = el("p.working", {}, bar, words);
  let [open, since] = [0, 0];
  let timer: number | undefined;

  function tick() {
    const { loading, begun, pace } = generator;
    const now = performance.now();
    // A quick generator is busy for as long as a slider moves, and needs no bar.
    const frame = Math.max(pace ?? NOTICED_MS, now - (begun ?? now));
    const slow = now - since > NOTICED_MS && frame > NOTICED_MS / 2;
    bar.hidden = !slow;
    setText(
      words,
      !slow ? "" : loading !== null ? "Loading the generator" : `Drawing ${counted(open, "frame")}`,
    );
    const share = loading ?? (begun !== null && pace ? (now - begun) / pace : 1);
    // With no value the bar moves to and fro, for work whose length is not known.
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  }

  return {
    element,
    async during(work) {
      if (!open++) {
        element.classList.remove("problem");
        element.ariaBusy = "true";
        since = performance.now();
        timer = setInterval(tick, TICK_MS);
      }
      try {
        await work;
      } catch (error) {
        element.classList.add("problem");
        setText(words, error instanceof Error ? error.message : String(error));
        clearInterval(timer);
      }
      if (--open) return;
      clearInterval(timer);
      element.ariaBusy = "false";
      bar.hidden = true;
      if (!element.classList.contains("problem")) setText(words, "");
    },
  };
}
