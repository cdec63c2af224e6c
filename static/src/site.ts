import type { Study } from "./data/study";
import { aboutStudy } from "./header/study";
import { offeredPages } from "./pages";
import { followPages } from "./pages/follow";
import { fromPart } from "./pages/parts";
import { storeInLocation } from "./state/location";
import { disclosure, segments } from "./ui/controls";
import { el, fill, whileLoading } from "./ui/dom";

const SHARE = fromPart("share", { name: "share", title: "Share" });

/** The frame round the pages: the title, a tab for each page, and the state in the URL. */
export function mountSite(host: HTMLElement, study: Study, signal: AbortSignal): void {
  const store = storeInLocation(study, signal);
  const context = { study, store, signal };
  const pages = offeredPages(study);
  const tabs = segments(
    "Pages",
    pages.map((page) => [page, page.title]),
    (page) => store.set({ page: page === pages[0] ? null : page.name, hovered: null, pointed: null }),
  );
  const tools = el("div.tools");
  const main = el("main");
  const bar = el(
    "header.bar",
    {},
    el("h1", {}, study.title),
    pages.length > 1 && el("nav", {}, tabs.element),
    el("p.description", { title: study.description }, study.description),
    tools,
    disclosure("About this study", () => aboutStudy(study)),
    disclosure("Share", () => {
      const card = el("div.share");
      whileLoading(card, SHARE.mount(card, tools, context));
      return [card];
    }),
  );
  fill(host, bar, main);

  followPages(pages, [main, tools], context, (page) => {
    tabs.show(page);
    scrollTo(0, 0);
  });
}
