// The parts of a page that reads as an article: a verdict, sections, and the images beside them.

import { picker } from "../header/picker";
import { mountToolbar } from "../header/toolbar";
import { changes } from "../memo";
import type { Context } from "../state/context";
import type { State } from "../state/state";
import { type Child, el, failure, fill } from "../ui/dom";
import type { View } from "../views/view";
import { markChoices } from "./choices";
import { mountEvidence } from "./evidence";

/** What a page concludes, in plain words and by name, and then the figures that it rests on. */
export interface Verdict {
  says: Child[];
  because: Child[];
}

export const verdict = ({ says, because }: Verdict): Child[] => [
  el("h2.headline", {}, ...says),
  el("p.because", {}, ...because),
];

export const prose = (...children: Child[]) => el("p.prose", {}, ...children);
export const caution = (...children: Child[]) => el("span.caution", {}, ...children);

/** The heading of the part of a page that is about one direction. */
export const directionHeading = (context: Context) => el("div.direction", {}, picker(context));

/** An element that is filled again whenever the parts of the state that it `needs` change. */
export function live(
  { store, signal }: Context,
  needs: (state: State) => unknown[],
  render: (state: State) => Child[] | Promise<Child[]>,
): HTMLElement {
  const host = el("div.live");
  const stale = changes();
  let request = 0;
  store.watch(async (state) => {
    if (!stale(...needs(state))) return;
    const mine = ++request;
    host.ariaBusy = "true";
    const children = await Promise.resolve(state)
      .then(render)
      .catch((error) => [failure(error)]);
    if (mine !== request) return;
    // The keyboard stays on a choice that is drawn again.
    const focused = host.querySelector<HTMLElement>("[data-choice]:focus")?.dataset.choice;
    fill(host, ...children);
    if (focused)
      host
        .querySelector<HTMLElement>(`[data-choice="${CSS.escape(focused)}"]`)
        ?.focus({ preventScroll: true });
    host.ariaBusy = "false";
  }, signal);
  return host;
}

/** A verdict on whatever is chosen, so that it and the images beside it are always about one thing. */
export function liveVerdict(
  context: Context,
  needs: (state: State) => unknown[],
  judge: (state: State) => Verdict | Promise<Verdict>,
): HTMLElement {
  const element = live(context, needs, async (state) => verdict(await judge(state)));
  element.classList.add("verdict");
  element.ariaLive = "polite";
  return element;
}

/** Lays out a page: its text and charts, and beside them the images of whatever is chosen there. */
export function mountArticle(
  host: HTMLElement,
  tools: HTMLElement,
  context: Context,
  children: Child[],
  images: View,
): void {
  if (context.signal.aborted) return;
  const beside = el("aside.beside");
  host.append(el("div.article.illustrated", {}, el("article", {}, ...children), beside));
  mountToolbar(tools, context, true);
  mountEvidence(beside, context, images);
  markChoices(host, context);
}
