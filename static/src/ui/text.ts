// Pieces of running text that every page uses.

import { type Child, el, fill } from "./dom";
import { listed } from "./words";

export const section = (title: string, ...children: Child[]) =>
  el("section", { "aria-label": title }, el("h3", {}, title), ...children);

/** "a, b and 5 more". Pressing the last words puts the rest in their place. */
export function firstFew<T>(
  items: T[],
  most: number,
  show: (item: T) => Child,
  name: (item: T) => string,
): Child[] {
  // "1 more" would take the room of what it hides.
  if (items.length <= most + 1) return listed(items.map(show));
  const rest = items.slice(most);
  function click() {
    fill(ending, ", ", ...listed(rest.map(show)));
    ending.focus({ preventScroll: true });
  }
  const more = el(
    "button.term",
    { type: "button", click, title: rest.map(name).join(", ") },
    `${rest.length} more`,
  );
  const ending = el("span.rest", { tabindex: -1 }, " and ", more);
  return [...items.slice(0, most).flatMap((item, i) => [i > 0 && ", ", show(item)]), ending];
}
