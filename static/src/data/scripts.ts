// Under file:// a page can read nothing but classic scripts, so both data and later code come as those.

import { address } from "./address";

export const damaged = (path: string) =>
  new Error(`The file ${path} is damaged. Copy the site again, or rebuild it.`);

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
    script.onerror = () =>
      reject(new Error(`The file ${path} is missing. Copy or unzip the whole site, with its folders.`));
    script.src = address(path);
    document.head.append(script);
  }).finally(() => script.remove());
}
