import type { Study } from "./data/study";
import { aboutStudy } from "./header/study";
import { changes } from "./memo";
import { PAGES } from "./pages";
import { storeInLocation } from "./state/location";
import { disclosure, segments } from "./ui/controls";
import { el, fill, whileLoading } from "./ui/dom";

/** The frame round the pages: the title, a tab for each page, and the state in the URL. */
export function mountSite(host: HTMLElement, study: Study, signal: AbortSignal): void {
  const store = storeInLocation(study, signal);
  const pages = PAGES.filter((page) => page.offered?.(study) ?? true);
  const tabs = segments(
    "Pages",
    pages.map((page) => [page, page.title]),
    (page) => store.set({ page: page === pages[0] ? null : page.name, hovered: null, pointed: null }),
  );
  let tools = el("div.tools");
  let main = el("main");
  const bar = el(
    "header.bar",
    {},
    el("h1", {}, study.title),
    pages.length > 1 && el("nav", {}, tabs.element),
    el("p.description", { title: study.description }, study.description),
    tools,
    disclosure("About this study", () => aboutStudy(study)),
  );
  fill(host, bar, main);

  const turned = changes();
  let mounted: AbortController | undefined;
  signal.addEventListener("abort", () => mounted?.abort());
  store.watch((state) => {
    const page = pages.find(({ name }) => name === state.page) ?? pages[0];
    if (!turned(page)) return;
    mounted?.abort();
    mounted = new AbortController();
    // New elements, so that a page which is still loading cannot write into the next one.
    const next = [el("main", { "data-page": page.name }), el("div.tools")] as const;
    main.replaceWith(next[0]);
    tools.replaceWith(next[1]);
    [main, tools] = next;
    tabs.show(page);
    scrollTo(0, 0);
    whileLoading(main, page.mount(main, tools, { study, store, signal: mounted.signal }));
  }, signal);
}
