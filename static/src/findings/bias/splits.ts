import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import { named } from "../../state/fragment";
import { ownState } from "../../state/own";
import { type State, UNSELECTED } from "../../state/state";
import { menu } from "../../ui/controls";
import { type Child, el } from "../../ui/dom";
import { section } from "../../ui/text";
import { attributeName, effectUnit, spaced } from "../../ui/words";
import { type Bar, barChart, domainOf } from "../charts/bars";
import { choice, inThird, selecting } from "../choices";
import { live, prose } from "../layout";
import { type Cells, loadAcross, loadCells, loadFindings } from "../records";

const LEVELS = ["low third", "middle third", "high third"];
const SHOWN = 3;

/** A group's bar, from the mean, low and high that lie at `at`. */
const estimate = (cells: Cells, ...at: number[]): Pick<Bar, "value" | "interval"> => ({
  value: cells(...at, 0),
  interval: [cells(...at, 1), cells(...at, 2)],
});

/** The held attribute's effect among walks that start differently. */
export function splitSection(context: Context): HTMLElement {
  const { study, store, signal } = context;
  const own = ownState<{ by: number | null }>(context, "bias", { by: null }, { by: named(study.names) });
  const options = study.names.map((_, k): [number, string] => [k, attributeName(study, k)]);
  const by = menu<number | null>("Split by", [[null, "the largest gaps"], ...options], (k) =>
    own.set({ by: k }),
  );
  store.watch(() => by.show(own.get().by), signal);

  async function render({ direction, held }: State): Promise<Child[]> {
    const { moved, columns } = await loadFindings(study, direction);
    const name = attributeName(study, held ?? 0);
    const row = moved.indexOf(held ?? 0);
    if (row < 0)
      return [prose(`${name} is not among the ${moved.length} attributes that this direction moves most.`)];
    const [{ thirds }, byStart, byClass] = await Promise.all([
      loadAcross(study, "thirds"),
      loadCells(study, columns.by_start),
      columns.by_class && loadCells(study, columns.by_class),
    ]);
    const chosen = own.get().by;
    const gap = (k: number) => byStart(row, k, 2, 0) - byStart(row, k, 0, 0);
    // An attribute that is the same for all walks leaves its upper thirds empty.
    const gaps = bySize(study.names.keys(), gap).filter((k) => !Number.isNaN(gap(k)));
    const splits = (chosen === null ? gaps.slice(0, SHOWN) : [chosen]).map((k): [string, Bar[]] => [
      `starting ${attributeName(study, k)}`,
      LEVELS.map((label, level) => ({
        label,
        ...estimate(byStart, row, k, level),
        handle: selecting(store, inThird(thirds, k, level)),
      })),
    ]);
    if (byClass) {
      const bars = study.walks.classes.slice(0, columns.by_class?.shape[1]).map((label, position) => ({
        label: spaced(label),
        ...estimate(byClass, row, position),
        handle: choice(store, { class: position }, { ...UNSELECTED, walk: null }),
      }));
      splits.push(["class", bars.filter(({ value }) => !Number.isNaN(value))]);
    }
    if (!splits.length) return [prose("The walks do not start differently enough to be split into thirds.")];
    const domain = domainOf(
      splits.flatMap(([, bars]) => bars.flatMap((bar) => [bar.value, ...(bar.interval ?? [])])),
    );
    const unit = `effect on ${name} (${effectUnit(study.directions[direction])})`;
    return [
      prose(
        "The mean effect on ",
        el("b", {}, name),
        ", with its 95% interval. Click a group to select its walks.",
        chosen === null && " The largest of many gaps overstates itself; Explain tests on held-out walks.",
      ),
      el(
        "div.multiples",
        {},
        ...splits.map(([title, bars]) =>
          el(
            "figure",
            { "data-split": title },
            el("figcaption", {}, "By ", el("b", {}, title)),
            barChart(bars, unit, { domain }),
          ),
        ),
      ),
    ];
  }
  return section(
    "On whom it falls",
    by.element,
    live(context, (state) => [state.direction, state.held, own.get().by], render),
  );
}
