// An article's figures, and a view that is embedded in another site.

import { setting } from "../data/address";
import { loadStudy, type Study } from "../data/study";
import { provide } from "../pages/parts";
import { readFragment } from "../state/fragment";
import { Store } from "../state/store";
import { whileLoading } from "../ui/dom";
import { type Figure, mountFigure } from "./figure";

const NEAR = "600px";

const studies = new Map<string, Promise<Study>>();

function figureOf(study: Study, link: string, views: string): Figure {
  const [page, fragment] = link.split("#");
  const initial = readFragment(study, fragment);
  return { study, store: new Store(initial), initial, page, views: views.split(",").filter(Boolean) };
}

/** A figure is drawn only while it is near the window: phones allow few canvases. It keeps its state. */
function watch(element: HTMLElement, host: HTMLElement): void {
  const { record = "", link = "", views = "" } = element.dataset;
  let figure: Figure | undefined;
  let shown: AbortController | undefined;

  async function show(signal: AbortSignal) {
    const loading = studies.get(record) ?? loadStudy("", record);
    studies.set(record, loading);
    const study = await loading;
    figure ??= figureOf(study, link, views);
    if (!signal.aborted) mountFigure(host, figure, signal);
  }

  const observer = new IntersectionObserver(
    (entries) => {
      if (entries.at(-1)?.isIntersecting) {
        if (shown) return;
        shown = new AbortController();
        whileLoading(host, show(shown.signal));
      } else if (shown && !host.contains(document.activeElement)) {
        shown.abort();
        shown = undefined;
        host.style.setProperty("--held", `${host.offsetHeight}px`);
        host.replaceChildren();
      }
    },
    { rootMargin: NEAR },
  );
  observer.observe(element);
  addEventListener("resize", () => shown && host.style.removeProperty("--held"));
}

for (const host of document.querySelectorAll<HTMLElement>("figure[data-link] > .mount")) {
  watch(host.parentElement as HTMLElement, host);
}

provide({
  embed(host, _tools, { study, signal }) {
    const views = new URLSearchParams(location.hash.slice(1)).get("embed") ?? "";
    mountFigure(host, figureOf(study, setting("page") + location.hash, views), signal);
  },
});
