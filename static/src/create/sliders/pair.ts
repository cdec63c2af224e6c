// The original beside the result: cut from the grid, or drawn by the live generator.

import type { Study } from "../../data/study";
import { changes } from "../../memo";
import { el, fill } from "../../ui/dom";
import { picture } from "../../ui/frames";
import { imageName } from "../gallery";
import { mixedCode } from "../live/codes";
import { generatorOf } from "../live/generator";
import { blank, paint, progress } from "../live/screen";
import type { Live, Sliders } from "../records";
import type { Setting, SlidersState } from "./state";

export interface Pair {
  original: HTMLElement;
  result: HTMLElement;
  status?: HTMLElement;
  show(state: SlidersState): void;
}

export function gridPair(
  study: Study,
  record: Sliders,
  { steps, pictures }: NonNullable<Sliders["grid"]>,
): Pair {
  const [original, result] = [el("div"), el("div")];
  const turned = changes();
  const notch = ([{ extent, notches }, t]: Setting) => Math.round((t / extent + 1) * notches);
  return {
    original,
    result,
    show({ code, mix }) {
      const name = imageName(study, record, code);
      const cell = mix.reduce((sum, setting) => sum * steps + notch(setting), 0);
      const edited = picture(pictures, code, cell, `${name}, edited`);
      if (turned(code)) {
        fill(original, picture(pictures, code, pictures.steps.length >> 1, name));
        fill(result, edited);
      } else {
        // The sheet on show is moved to the new cell, since a new image could be blank while it decodes.
        (result.firstElementChild as HTMLElement).style.cssText = edited.style.cssText;
      }
    },
  };
}

export function livePair(study: Study, record: Sliders, live: Live, signal: AbortSignal): Pair {
  const generator = generatorOf(live);
  const working = progress(generator);
  const [original, result] = [blank(study, "The original"), blank(study, "The result")];
  let latest: SlidersState;
  let drawn: SlidersState | undefined;
  let drawing = false;

  async function draw(canvas: HTMLCanvasElement, code: number, mix: Setting[]) {
    const offsets = await Promise.all(mix.filter(([, t]) => t).map(([axis, t]) => axis.offsets(code, t)));
    const mixed = await mixedCode(study, live, record, code, offsets.flat());
    const frame = await generator.render(mixed, () => !signal.aborted);
    if (frame) paint(canvas, frame);
  }

  /** One frame at a time, each for wherever the sliders have got to, so a slow generator builds up no backlog. */
  async function catchUp() {
    drawing = true;
    try {
      while (drawn !== latest) {
        const state = latest;
        if (state.code !== drawn?.code) await draw(original, state.code, []);
        if (state.mix.some(([, t]) => t)) await draw(result, state.code, state.mix);
        else result.getContext("2d")?.drawImage(original, 0, 0);
        drawn = state;
      }
    } finally {
      drawing = false;
    }
  }

  return {
    original,
    result,
    status: working.element,
    show(state) {
      latest = state;
      if (!drawing) working.during(catchUp());
    },
  };
}
