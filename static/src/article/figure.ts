// A view as a figure: in an article, or in a frame on another site.

import { address } from "../data/address";
import type { Study } from "../data/study";
import { picker } from "../header/picker";
import { offeredPages, readLink, writeLink } from "../pages";
import { followPages } from "../pages/follow";
import type { Page } from "../pages/page";
import type { State } from "../state/state";
import { Store } from "../state/store";
import { button, setEnabled } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { linkNotice, type Notice } from "../ui/notice";
import { offeredViews } from "../views";
import { mountExplorer } from "../views/explorer";
import type { View } from "../views/view";

export interface Figure {
  study: Study;
  store: Store;
  /** What Reset goes back to. */
  initial: State;
  /** The study's page. */
  page: string;
  /** With none, the state's whole page is shown. */
  views: View[];
  notice: Notice;
}

/** The figure for a link, with the views that `names` lists between commas. */
export function figureOf(study: Study, link: string, names: string): Figure {
  const [page] = link.split("#");
  const notice = linkNotice();
  const initial = readLink(study, link.slice(page.length), notice.ignore);
  const views = [...new Set(names.split(",").filter(Boolean))].flatMap((name) => {
    const view = !initial.page && offeredViews(study).find((each) => each.name === name);
    if (!view) notice.ignore("view", name);
    return view || [];
  });
  return { study, store: new Store(initial), initial, page, views, notice };
}

const someViews = (views: View[]): Page => ({
  name: "explore",
  title: "Explore",
  mount(host, tools, context) {
    tools.append(picker(context));
    host.classList.add("some-views");
    mountExplorer(host, context, views);
  },
});

export function mountFigure(host: HTMLElement, figure: Figure, signal: AbortSignal): void {
  const { study, store, initial, page, views, notice } = figure;
  const [body, tools] = [el("div.page"), el("div.tools")];
  const reset = button("Reset", () => store.set(initial));
  const open = el("a", { target: window.parent === window ? null : "_blank" }, "Open in the explorer");
  fill(host, el("div.figure-bar", {}, tools, el("div.actions", {}, open, reset)), notice.element, body);
  store.watch((state) => {
    const fragment = writeLink(study, state);
    open.href = address(page + fragment);
    setEnabled(reset, fragment !== writeLink(study, initial));
  }, signal);
  const pages = views.length ? [someViews(views)] : offeredPages(study);
  followPages(pages, [body, tools], { study, store, signal, ignore: notice.ignore });
}
