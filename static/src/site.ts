import type { Study } from "./data/study";
import { aboutStudy } from "./header/study";
import { changes } from "./memo";
import { PAGES } from "./pages";
import { storeInLocation } from "./state/location";
import { disclosure, segments } from "./ui/controls";
import { el, fill } from "./ui/dom";

/** The frame round the pages: the title, a tab for each page, and the state in the URL. */
export function mountSite(host: HTMLElement, study: Study, signal: AbortSignal): void {
  const store = storeInLocation(study, signal);
  const tabs = segments(
    "Pages",
    PAGES.map((page) => [page, page.title]),
    (page) => store.set({ page: page === PAGES[0] ? null : page.name }),
  );
  const tools = el("div.tools");
  const main = el("main");
  const bar = el(
    "header.bar",
    {},
    el("h1", {}, study.title),
    PAGES.length > 1 && el("nav", {}, tabs.element),
    el("p.description", { title: study.description }, study.description),
    tools,
    disclosure("About this study", () => aboutStudy(study)),
  );
  fill(host, bar, main);

  const turned = changes();
  let mounted: AbortController | undefined;
  signal.addEventListener("abort", () => mounted?.abort());
  store.watch((state) => {
    const page = PAGES.find(({ name }) => name === state.page) ?? PAGES[0];
    if (!turned(page)) return;
    mounted?.abort();
    mounted = new AbortController();
    fill(main);
    fill(tools);
    tabs.show(page);
    page.mount(main, tools, { study, store, signal: mounted.signal });
  }, signal);
}
