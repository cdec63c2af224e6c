import { type Child, el } from "../ui/dom";

export const paragraph = (...children: Child[]) => el("p", {}, ...children);

export const caption = (lead: string, ...children: Child[]) =>
  el("figcaption", {}, el("b", {}, lead), " ", ...children);

export const chanceMark = () => el("span.chance", {}, "no better than chance");

export const heads = (...titles: Child[]) =>
  el("thead", {}, el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title))));

/** A table that scrolls sideways, not the page, when it is too wide. */
export const ruled = (...children: Child[]) => el("div.scrolls", {}, el("table.ruled", {}, ...children));
