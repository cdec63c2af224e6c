// An article's figures, and a view that is embedded in another site.

import { setting } from "../data/address";
import { loadStudy } from "../data/study";
import { oncePerKey } from "../memo";
import { type Embed, provide } from "../pages/parts";
import { whileLoading } from "../ui/dom";
import { letFramesOpen } from "../ui/large";
import { type Figure, figureOf, mountFigure } from "./figure";

const NEAR = "600px";

const once = oncePerKey();

/** A figure is drawn only while it is near the window: phones allow few canvases. It keeps its state. */
function watch(element: HTMLElement, host: HTMLElement): void {
  const { record = "", link = "", views = "" } = element.dataset;
  let figure: Figure | undefined;
  let shown: AbortController | undefined;

  async function show(signal: AbortSignal) {
    const study = await once(record, () => loadStudy(record));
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

const hosts = document.querySelectorAll<HTMLElement>("figure[data-link] > .mount");
if (hosts.length) letFramesOpen();
for (const host of hosts) watch(host.parentElement as HTMLElement, host);

provide<Embed>((host, study) => {
  const views = new URLSearchParams(location.hash.slice(1)).get("embed") ?? "";
  mountFigure(host, figureOf(study, setting("page") + location.hash, views), new AbortController().signal);
});
