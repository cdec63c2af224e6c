import { loadStudy } from "./data/study";
import { mountSite } from "./site";
import { failure } from "./ui/dom";

async function start(host: HTMLElement) {
  try {
    mountSite(host, await loadStudy("", host.dataset.index ?? ""), new AbortController().signal);
  } catch (error) {
    host.replaceChildren(failure(error));
  }
}

const host = document.querySelector<HTMLElement>("[data-index]");
if (host) start(host);
