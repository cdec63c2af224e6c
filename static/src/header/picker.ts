import type { Direction } from "../data/bundle";
import type { Study } from "../data/study";
import type { Context } from "../state/context";
import { toDirection } from "../state/state";
import { button } from "../ui/controls";
import { el, setText } from "../ui/dom";
import { attributeName, methodName, signed } from "../ui/words";

/** An unsupervised direction's name says nothing of what it does, so its lead attribute is added. */
function label(study: Study, { name, unsupervised, lead, subject, summary }: Direction): string {
  if (!unsupervised || lead === null) return name;
  const size = lead === subject ? ` ${signed(summary.target_effect.value)}` : "";
  return `${name} · ${attributeName(study, lead)}${size}`;
}

/** The direction's name as a heading, over a native menu: that scrolls, searches by typing and suits phones. */
export function picker({ study, store, signal }: Context): HTMLElement {
  const groups = new Map<string, HTMLElement>();
  for (const [value, direction] of study.directions.entries()) {
    const group = groups.get(direction.method) ?? el("optgroup", { label: methodName(direction.method) });
    group.append(el("option", { value }, label(study, direction)));
    groups.set(direction.method, group);
  }
  const choose = () => store.set(toDirection(Number(select.value)));
  const select = el("select", { "aria-label": "Direction", change: choose }, ...groups.values());
  const turn = (by: number) => {
    select.selectedIndex = (select.selectedIndex + by + select.length) % select.length;
    choose();
  };
  const heading = el("h2");
  store.watch(({ direction }) => {
    if (select.value !== String(direction)) select.value = String(direction);
    setText(heading, study.directions[direction].name);
  }, signal);
  return el(
    "div.picker",
    {},
    el("div.name", {}, heading, select),
    select.length > 1 &&
      el(
        "div.segments",
        {},
        button("‹", () => turn(-1), "Previous direction"),
        button("›", () => turn(1), "Next direction"),
      ),
  );
}
