import { loadStudy, type Study } from "./data/study";
import { fromPart } from "./pages/parts";
import { mountSite } from "./site";
import { INITIAL } from "./state/state";
import { Store } from "./state/store";
import { el, failure, whileLoading } from "./ui/dom";
import { offerGuide } from "./ui/guide";

const EMBED = fromPart("article", { name: "embed", title: "Embedded view" });

/** The view alone, for a frame on another site. It keeps its own state, and leaves the history alone. */
async function embed(host: HTMLElement, study: Study, signal: AbortSignal) {
  const main = el("main.mount");
  host.replaceChildren(main);
  await whileLoading(main, EMBED.mount(main, main, { study, store: new Store(INITIAL), signal }));
}

async function start(host: HTMLElement) {
  const { signal } = new AbortController();
  const embedded = new URLSearchParams(location.hash.slice(1)).has("embed");
  document.body.classList.toggle("embedded", embedded);
  try {
    const study = await loadStudy("", host.dataset.index ?? "");
    if (embedded) return await embed(host, study, signal);
    mountSite(host, study, signal);
    offerGuide();
  } catch (error) {
    host.replaceChildren(failure(error));
  }
}

const host = document.querySelector<HTMLElement>("[data-index]");
if (host) start(host);
