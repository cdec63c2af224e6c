import { el } from "./dom";

/** Long enough for a browser that first asks where to save. */
const KEPT_MS = 60_000;

export function download(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** "Smiling, same sex" gives smiling-same-sex.svg. */
export const fileName = (title: string, extension: string) =>
  `${
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 80) ?? "untitled"
  }.${extension}`;
