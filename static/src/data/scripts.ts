// Under file:// a page can read nothing but classic scripts, so both data and later code come as those.

import { address } from "./address";

export const damaged = (path: string, how?: string) =>
  new Error(`The file ${path} is damaged${how ? `: ${how}` : ""}. Copy the site again, or rebuild it.`);

const missing = (path: string) =>
  new Error(`The file ${path} is missing. Copy or unzip the whole site, with its folders.`);

/** Hands a value to whoever is running this script. Passing it through the element keeps loads apart. */
export function deliver(value: unknown): void {
  document.currentScript?.dispatchEvent(new CustomEvent("delivery", { detail: value }));
}

/** Runs a script, and gives what it delivers. */
export function runScript<T>(path: string): Promise<T> {
  const script = document.createElement("script");
  return new Promise<T>((resolve, reject) => {
    script.addEventListener("delivery", (event) => resolve((event as CustomEvent<T>).detail));
    script.onload = () => reject(damaged(path));
    script.onerror = () => reject(missing(path));
    script.src = address(path);
    document.head.append(script);
  }).finally(() => script.remove());
}

/** Adds a stylesheet after the viewer's own, and so before the author's theme, which must have the last word. */
export function addStyles(path: string): Promise<unknown> {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: address(path) });
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => reject(missing(path));
    document.querySelector("link[rel=stylesheet]")?.after(link);
  });
}
