import { changes } from "../memo";
import type { Context } from "../state/context";
import { el, whileLoading } from "../ui/dom";
import type { Page } from "./page";

/** Keeps the store's page mounted in place of `host` and `tools`, and tells `turned` of each that is shown. */
export function followPages(
  pages: Page[],
  [host, tools]: [HTMLElement, HTMLElement],
  context: Context,
  turned?: (page: Page, host: HTMLElement) => void,
): void {
  const { store, signal } = context;
  const another = changes();
  let mounted: AbortController | undefined;
  signal.addEventListener("abort", () => mounted?.abort());
  store.watch((state) => {
    const page = pages.find(({ name }) => name === state.page) ?? pages[0];
    if (!another(page)) return;
    mounted?.abort();
    mounted = new AbortController();
    // New elements, so that a page which is still loading cannot write into the next one.
    const next = [host.cloneNode() as HTMLElement, el("div.tools")] as const;
    next[0].dataset.page = page.name;
    host.replaceWith(next[0]);
    tools.replaceWith(next[1]);
    [host, tools] = next;
    turned?.(page, host);
    whileLoading(host, page.mount(host, tools, { ...context, signal: mounted.signal }));
  }, signal);
}
