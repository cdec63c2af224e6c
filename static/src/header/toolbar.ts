import type { Measure } from "../data/walks";
import { toMeasure } from "../state/state";
import { button, menu, segments } from "../ui/controls";
import { fill } from "../ui/dom";
import { spaced } from "../ui/words";
import type { Context } from "../views/view";

/** The controls that act on every view. */
export function mountToolbar(host: HTMLElement, { study, store, signal }: Context): void {
  const { classes } = study.walks;
  const clear = button("Clear selection", () =>
    store.set({ fits: null, region: null, held: null, only: false }),
  );
  const filter = menu<number | null>(
    "Class",
    [[null, "all"], ...classes.map((name, i): [number, string] => [i, spaced(name)])],
    (position) => store.set({ class: position, walk: null }),
  );
  const measure = segments<Measure>(
    "Measure of a slope",
    [
      ["effect", "Effect"],
      ["slope", "Raw slope"],
    ],
    (chosen) => chosen !== store.state.measure && store.set(toMeasure(chosen)),
  );
  fill(host, clear, classes.length > 0 && filter.element, measure.element);
  store.watch((state) => {
    clear.disabled = !state.fits && !state.region && state.held === null;
    filter.show(state.class);
    measure.show(state.measure);
  }, signal);
}
