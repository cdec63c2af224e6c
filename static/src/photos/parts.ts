import { type Child, el } from "../ui/dom";

export const paragraph = (...children: Child[]) => el("p", {}, ...children);

export const caption = (lead: string, ...children: Child[]) =>
  el("figcaption", {}, el("b", {}, lead), " ", ...children);

export const chanceMark = () => el("span.chance", {}, "no better than chance");

/** A table's head. The columns at the positions in `numbers` hold numbers. */
export function heads(titles: Child[], numbers: number[]): HTMLElement {
  const cells = titles.map((title, i) =>
    el(numbers.includes(i) ? "th.number" : "th", { scope: "col" }, title),
  );
  return el("thead", {}, el("tr", {}, ...cells));
}

/** A table that scrolls sideways, not the page, when it is too wide. */
export const ruled = (...children: Child[]) => el("div.scrolls", {}, el("table.ruled", {}, ...children));
