import type { Measure } from "../data/walks";
import type { Context } from "../state/context";
import { selects, toMeasure, UNSELECTED } from "../state/state";
import { button, menu, segments, setEnabled } from "../ui/controls";
import { fill } from "../ui/dom";
import { spaced } from "../ui/words";

/** The controls that act on every view. A page that always holds an attribute has the `selectionOnly`. */
export function mountToolbar(
  host: HTMLElement,
  { study, store, signal }: Context,
  selectionOnly = false,
): void {
  const { classes } = study.walks;
  const clear = button("Clear selection", () =>
    store.set(selectionOnly ? UNSELECTED : { ...UNSELECTED, held: null }),
  );
  const filter = menu<number | null>(
    "Class",
    [[null, "all"], ...classes.map((name, i): [number, string] => [i, spaced(name)])],
    (position) => store.set({ class: position }),
  );
  const measure = segments<Measure>(
    "Measure of a slope",
    [
      ["effect", "Effect"],
      ["slope", "Raw slope"],
    ],
    (chosen) => chosen !== store.state.measure && store.set(toMeasure(store.state, chosen)),
  );
  fill(host, clear, classes.length > 0 && filter.element, !selectionOnly && measure.element);
  store.watch((state) => {
    setEnabled(clear, selects(state) || (!selectionOnly && state.held !== null));
    filter.show(state.class);
    measure.show(state.measure);
  }, signal);
}
