// Which directions and attributes the table shows, and in what order.

import { changes, memo } from "../../memo";
import { clamp } from "../../numbers";
import type { Context } from "../../state/context";
import { named, oneOf, text } from "../../state/fragment";
import { ownState } from "../../state/own";
import { button, SEARCH_FROM, search, setEnabled } from "../../ui/controls";
import { el, fill, setText } from "../../ui/dom";
import { FIGURES } from "../../ui/figures";
import { counted, matches, whole } from "../../ui/words";
import { rankAttributes } from "./scales";
import { type Contents, effectsTable, type Sort } from "./table";

const COLUMNS = 40;

interface Browsing extends Sort {
  /** Which set of columns is shown; by default, the one with the attribute that is sorted by or held. */
  columns: number | null;
  /** Text that a direction's name, method or subject must contain. */
  find: string;
}

export function browsedEffects(
  context: Context,
  contents: Omit<Contents, "columns" | "sortBy">,
): HTMLElement {
  const { study, store, signal } = context;
  const sets = Math.ceil(study.names.length / COLUMNS);
  const own = ownState<Browsing>(
    context,
    "overview",
    { figure: null, attribute: null, columns: null, find: "" },
    {
      figure: oneOf(FIGURES.map(({ key }) => key)),
      attribute: named(study.names),
      columns: named(Array.from({ length: sets }, (_, set) => String(set + 1))),
      find: text,
    },
  );
  const ranked = rankAttributes(study, contents.scales, contents.cells.effect);
  const found = memo((find: string) =>
    ranked.filter(({ attribute }) => matches(study.names[attribute], find)),
  );

  function currentSet(): number {
    const { columns, attribute } = own.get();
    const all = found(store.state.find);
    const wanted = all.findIndex((each) => each.attribute === (attribute ?? store.state.held));
    return clamp(
      columns ?? Math.floor(wanted / COLUMNS),
      0,
      Math.floor(Math.max(0, all.length - 1) / COLUMNS),
    );
  }

  const finders = {
    attribute: search("Find an attribute", (find) => store.set({ find, ...own.change({ columns: null }) })),
    direction: search("Find a direction", (find) => own.set({ find })),
  };
  const [back, forward] = [
    button("‹", () => own.set({ columns: currentSet() - 1 }), "More moved attributes"),
    button("›", () => own.set({ columns: currentSet() + 1 }), "Less moved attributes"),
  ];
  const status = el("span.status", { role: "status" });
  const holder = el("div");

  const tableFor = memo((find: string, set: number) => {
    const all = found(find);
    const shown = all.slice(set * COLUMNS, (set + 1) * COLUMNS);
    const range =
      all.length > COLUMNS ? `${whole(set * COLUMNS + 1)}–${whole(set * COLUMNS + shown.length)} of ` : "";
    setText(status, `${range}${counted(all.length, "attribute")}${range && ", most moved first"}`);
    setEnabled(back, set > 0);
    setEnabled(forward, (set + 1) * COLUMNS < all.length);
    const table = effectsTable(context, {
      ...contents,
      columns: shown.sort((a, b) => a.place - b.place).map(({ attribute }) => attribute),
      sortBy: (sort) => own.set({ ...sort, columns: sets > 1 ? set : null }),
    });
    fill(holder, table.element);
    return table;
  });
  const rearranged = changes();
  store.watch((state) => {
    const { figure, attribute, find } = own.get();
    const table = tableFor(state.find, currentSet());
    if (rearranged(table, figure, attribute, find)) table.arrange({ figure, attribute }, find);
    finders.attribute.show(state.find);
    finders.direction.show(find);
  }, signal);

  const tools = [
    (study.directions.length >= SEARCH_FROM || own.get().find) && finders.direction.element,
    ...(study.names.length >= SEARCH_FROM || store.state.find ? [status, finders.attribute.element] : []),
    sets > 1 && el("div.segments", {}, back, forward),
  ];
  return el("div", {}, tools.some(Boolean) && el("div.tools.browsing", {}, ...tools), holder);
}
