import { el } from "./dom";

/** Long enough for a browser that first asks where to save. */
const KEPT_MS = 60_000;

export function download(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
