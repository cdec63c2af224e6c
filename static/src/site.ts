import type { Study } from "./data/study";
import { aboutStudy } from "./header/study";
import { offeredPages, readLink, writeLink } from "./pages";
import { followPages } from "./pages/follow";
import { loadPart, type Share } from "./pages/parts";
import { scrollLeftAt, storeInLocation } from "./state/location";
import { button, disclosure, segments } from "./ui/controls";
import { el, fill, whileLoading } from "./ui/dom";
import { linkNotice } from "./ui/notice";

/** A page loads in pieces, and is not as tall as it was until the last has come. */
async function scrollOnceLoaded(host: HTMLElement, top: number): Promise<void> {
  do await new Promise(requestAnimationFrame);
  while (host.isConnected && host.matches("[aria-busy=true], :has([aria-busy=true])"));
  if (host.isConnected) scrollTo(0, top);
}

/** The keyboard's first stop, which leads past the bars to the first plot, or else to the page. */
function skipper(host: HTMLElement): HTMLElement {
  const skip = button("Skip to the content", () => {
    const page = host.querySelector("main") as HTMLElement;
    page.tabIndex = -1;
    (page.querySelector<SVGElement>("[data-view=regression] svg") ?? page).focus();
  });
  skip.classList.add("skip");
  return skip;
}

/** The frame round the pages: the title, a tab for each page, and the state in the URL. */
export function mountSite(host: HTMLElement, study: Study, signal: AbortSignal): void {
  const notice = linkNotice();
  const read = (fragment: string) => {
    notice.clear();
    return readLink(study, fragment, notice.ignore);
  };
  const store = storeInLocation(study, { read, write: (state) => writeLink(study, state) }, signal);
  const context = { study, store, signal, ignore: notice.ignore };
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
      whileLoading(
        card,
        loadPart<Share>("share").then((mount) => mount(card, context)),
      );
      return [card];
    }),
  );
  fill(host, bar, notice.element, main);
  document.body.prepend(skipper(host));

  followPages(pages, [main, tools], context, (page, shown) => {
    tabs.show(page);
    scrollTo(0, 0);
    if (scrollLeftAt()) scrollOnceLoaded(shown, scrollLeftAt());
  });
  // The browser's list of where the reader has been is made of these.
  store.watch((state) => {
    const page = pages.find(({ name }) => name === state.page);
    const direction = (state.named || !page) && study.directions[state.direction].name;
    const title = [page?.title, direction, study.title].filter(Boolean).join(" · ");
    if (document.title !== title) document.title = title;
  }, signal);
}
