// A view as a figure: in an article, or in a frame on another site.

import { address } from "../data/address";
import type { Study } from "../data/study";
import { mountExplorer } from "../explorer";
import { picker } from "../header/picker";
import { offeredPages } from "../pages";
import { followPages } from "../pages/follow";
import type { Page } from "../pages/page";
import { writeFragment } from "../state/fragment";
import type { State } from "../state/state";
import type { Store } from "../state/store";
import { button } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { VIEWS } from "../views";

export interface Figure {
  study: Study;
  store: Store;
  /** What Reset goes back to. */
  initial: State;
  /** The study's page. */
  page: string;
  /** The names of the views to show; with none, the state's whole page is shown. */
  views: string[];
}

const someViews = (names: string[]): Page => ({
  name: "explore",
  title: "Explore",
  mount(host, tools, context) {
    const views = names.flatMap((name) => VIEWS.find((view) => view.name === name) ?? []);
    tools.append(picker(context));
    host.classList.add("some-views");
    mountExplorer(host, context, views);
  },
});

export function mountFigure(host: HTMLElement, figure: Figure, signal: AbortSignal): void {
  const { study, store, initial, page, views } = figure;
  const [body, tools] = [el("div.page"), el("div.tools")];
  const reset = button("Reset", () => store.set(initial));
  const open = el("a", { target: window.parent === window ? null : "_blank" }, "Open in the explorer");
  fill(host, el("div.figure-bar", {}, tools, el("div.actions", {}, open, reset)), body);
  store.watch((state) => {
    const fragment = writeFragment(study, state);
    open.href = address(page + fragment);
    // Not `disabled`, which would drop the keyboard's place.
    reset.ariaDisabled = String(fragment === writeFragment(study, initial));
  }, signal);
  const pages = views.length && !initial.page ? [someViews(views)] : offeredPages(study);
  followPages(pages, [body, tools], { study, store, signal });
}
