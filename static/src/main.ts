import { loadStudy, type Study } from "./data/study";
import { type Embed, loadPart } from "./pages/parts";
import { mountSite } from "./site";
import { el, failure, whileLoading } from "./ui/dom";
import { offerGuide } from "./ui/guide";
import { letFramesOpen } from "./ui/large";

/** The view alone, for a frame on another site. It keeps its own state, and leaves the history alone. */
async function embed(host: HTMLElement, study: Study) {
  const main = el("main.mount");
  host.replaceChildren(main);
  await whileLoading(
    main,
    loadPart<Embed>("article").then((mount) => mount(main, study)),
  );
}

async function start(host: HTMLElement) {
  const embedded = new URLSearchParams(location.hash.slice(1)).has("embed");
  document.body.classList.toggle("embedded", embedded);
  letFramesOpen();
  try {
    const study = await loadStudy(host.dataset.index ?? "");
    if (embedded) return await embed(host, study);
    mountSite(host, study, new AbortController().signal);
    offerGuide();
  } catch (error) {
    host.replaceChildren(failure(error));
  }
}

const host = document.querySelector<HTMLElement>("[data-index]");
if (host) start(host);
