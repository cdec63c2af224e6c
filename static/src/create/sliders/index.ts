// Several directions at once, on a code of the reader's choice (Knuutila's sliders, with no server).

import type { Context } from "../../state/context";
import { button, setPressed } from "../../ui/controls";
import { el, fill, setText } from "../../ui/dom";
import { imageName, thumbnail } from "../gallery";
import { loadLive, loadSliders } from "../records";
import { loadAxes } from "./axes";
import { gridPair, livePair } from "./pair";
import { panel } from "./panel";
import { slidersState } from "./state";

const LEDE = "Move several directions at once, and see how they combine.";
const LIVE = "The generator runs in your browser.";
const GRID = "Every combination was rendered in advance, so the sliders move in steps.";

export async function mountSliders(host: HTMLElement, _: HTMLElement, context: Context) {
  const { study, store, signal } = context;
  const record = await loadSliders(study);
  const axes = await loadAxes(study, record);
  const pair = record.grid
    ? gridPair(study, record, record.grid)
    : livePair(study, record, await loadLive(study), signal);
  if (signal.aborted) return;
  const own = slidersState(context, record, axes);
  const sliders = panel(own, axes, !record.grid);
  const codes = record.ids.map((_, code) =>
    button(thumbnail(study, record, code), () => own.set({ code }), imageName(study, record, code)),
  );
  const name = el("span.aside");
  const figure = (title: string, image: HTMLElement, aside?: HTMLElement) =>
    el(`figure.${title.toLowerCase()}`, {}, el("figcaption", {}, el("h3", {}, title), aside), image);
  fill(
    host,
    el(
      "article.create",
      {},
      el("h2", {}, "Sliders"),
      el("p.lede", {}, `${LEDE} ${record.grid ? GRID : LIVE}`),
      el(
        "div.mixer",
        {},
        figure("Original", pair.original, name),
        figure("Result", pair.result, pair.status),
        sliders.element,
      ),
      el("section", {}, el("header", {}, el("h3", {}, "Choose a code")), el("div.codes", {}, ...codes)),
    ),
  );
  store.watch(() => {
    const state = own.get();
    setText(name, imageName(study, record, state.code));
    for (const [code, each] of codes.entries()) setPressed(each, code === state.code);
    sliders.show(state.mix);
    pair.show(state);
  }, signal);
}
