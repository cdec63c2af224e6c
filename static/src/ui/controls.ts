import { LONGEST_TEXT } from "../state/fragment";
import { type Child, el } from "./dom";

export const button = (label: Child, click: () => void, name?: string) =>
  el("button", { type: "button", click, "aria-label": name, title: name }, label);

/** A button that looks like a link. */
export const link = (label: Child, click: () => void, title?: string) =>
  el("button.link", { type: "button", click, title }, label);

export interface Control<T> {
  element: HTMLElement;
  show(value: T): void;
}

export function menu<T>(label: string, options: [T, string][], choose: (value: T) => void): Control<T> {
  const select = el(
    "select",
    { "aria-label": label, change: () => choose(options[select.selectedIndex][0]) },
    ...options.map(([, text]) => el("option", {}, text)),
  );
  return {
    element: el("label.menu", {}, label, select),
    show(value) {
      const position = options.findIndex(([option]) => option === value);
      if (select.selectedIndex !== position) select.selectedIndex = position;
    },
  };
}

export function segments<T>(label: string, options: [T, string][], choose: (value: T) => void): Control<T> {
  const buttons = options.map(([value, text]) => button(text, () => choose(value)));
  return {
    element: el("div.segments", { role: "group", "aria-label": label }, ...buttons),
    show(value) {
      for (const [i, each] of buttons.entries()) setPressed(each, options[i][0] === value);
    },
  };
}

export function checkbox(label: Child, choose: (checked: boolean) => void): Control<boolean> {
  const input = el("input", { type: "checkbox", change: () => choose(input.checked) });
  return {
    element: el("label.checkbox", {}, input, label),
    show(checked) {
      input.checked = checked;
    },
  };
}

export function search(label: string, change: (text: string) => void, placeholder = label): Control<string> {
  const about = { type: "search", maxlength: LONGEST_TEXT, placeholder, "aria-label": label };
  const input = el("input", { ...about, input: () => change(input.value) });
  return {
    element: input,
    show(text) {
      if (input.value !== text) input.value = text;
    },
  };
}

/** A list with fewer items than this is read at a glance, and gets no search. */
export const SEARCH_FROM = 13;

export function setPressed(element: Element, pressed: boolean): void {
  if (element.getAttribute("aria-pressed") !== String(pressed))
    element.setAttribute("aria-pressed", String(pressed));
}

/** A button that opens a card of secondary detail. The content is made when it opens. */
export function disclosure(label: string, content: () => Child[]): HTMLElement {
  const card = el("div.card", { popover: "auto", role: "dialog", "aria-label": label, tabindex: 0 });
  const opener = el("button.link", { type: "button" }, label);
  opener.popoverTargetElement = card;
  card.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const { left, bottom } = opener.getBoundingClientRect();
    card.replaceChildren(el("div", {}, ...content()));
    card.style.setProperty("--left", `${left}px`);
    card.style.setProperty("--top", `${bottom}px`);
  });
  return el("span", {}, opener, card);
}

export function table(head: string[], rows: Child[][]): HTMLElement {
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, ...head.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell))))),
  );
}

/** A list of terms and what is known of each; a term with nothing to say is left out. */
export function facts(entries: [string, Child][]): HTMLElement {
  const said = entries.filter(([, value]) => value);
  return el("dl", {}, ...said.flatMap(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]));
}
