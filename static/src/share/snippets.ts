// A view as text to paste elsewhere. A fragment is percent-encoded, so it needs no further escaping.

import { address, setting } from "../data/address";
import { el } from "../ui/dom";

const page = () => setting("page") ?? "index.html";

export const figureBlock = (fragment: string, views: string[]) =>
  [["```figure", ...views].join(" "), page() + fragment, "Write the caption here.", "```\n"].join("\n");

/** Where the site is published if its author said, since a file's address is of no use to anyone else. */
export const fullAddress = (fragment: string) =>
  new URL(address(page() + fragment), setting("url") ?? location.href).href;

export function embedCode(fragment: string, views: string[], title: string): string {
  const src = fullAddress(`${fragment}&embed=${views.join()}`);
  // Made where it cannot load, and written out by the browser, which escapes the title.
  const frame = el("template").content.ownerDocument.createElement("iframe");
  const attributes = {
    src,
    title,
    width: "100%",
    height: views.length > 2 || !views.length ? "860" : "480",
    loading: "lazy",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

export const figureCommand = (fragment: string, name: string) =>
  `walkatlas figure . "${page()}${fragment}" --out ${name}.png`;
