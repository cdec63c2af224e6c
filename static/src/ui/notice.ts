import type { Ignore } from "../state/context";
import { button } from "./controls";
import { el, fill } from "./dom";
import { firstFew } from "./text";

const NAMED = 6;
const LONGEST = 60;

export interface Notice {
  element: HTMLElement;
  ignore: Ignore;
  clear(): void;
}

/** Lists what a link asks for in vain, since the view shown in its place could be taken for the one meant. */
export function linkNotice(): Notice {
  const parts = new Set<string>();
  const element = el("p.ignored", { role: "status", hidden: true });
  const hide = () => {
    element.hidden = true;
  };
  const show = () => {
    const named = firstFew([...parts], NAMED, (part) => el("b", {}, part), String);
    fill(
      element,
      "This is not quite the view in the link, because this study cannot follow ",
      ...named,
      ".",
      button("Dismiss", hide),
    );
    element.hidden = !parts.size;
  };
  return {
    element,
    ignore(key, value) {
      const whole = value ? `${key}=${value}` : key;
      const part = whole.length > LONGEST ? `${whole.slice(0, LONGEST)}…` : whole;
      // A link of junk can have thousands of parts.
      if (parts.has(part) || parts.size >= 5 * NAMED) return;
      parts.add(part);
      show();
    },
    clear() {
      parts.clear();
      hide();
    },
  };
}
