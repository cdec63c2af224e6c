// Pieces of running text that every page uses.

import { type Child, el } from "./dom";
import { listed } from "./words";

export const section = (title: string, ...children: Child[]) =>
  el("section", { "aria-label": title }, el("h3", {}, title), ...children);

/** "a, b and 5 more". The rest are named when they are pointed at. */
export function firstFew<T>(
  items: T[],
  most: number,
  show: (item: T) => Child,
  name: (item: T) => string,
): Child[] {
  const rest = items.slice(most).map(name);
  const more = rest.length ? [el("abbr", { title: rest.join(", ") }, `${rest.length} more`)] : [];
  return listed([...items.slice(0, most).map(show), ...more]);
}
