import type { Study } from "../../data/study";
import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import { toDirection } from "../../state/state";
import { button, menu, table } from "../../ui/controls";
import { type Child, el } from "../../ui/dom";
import { section } from "../../ui/text";
import { attributeName, digitsFor, fixed, inWords, signed, spaced, stepUnit, trend } from "../../ui/words";
import { lineChart, type Series } from "../charts/lines";
import { live, prose } from "../layout";
import type { Matched } from "../records";
import { directionName } from "../words";
import type { Sides } from "./pair";

type Row = Matched["directions"][number];

const TITLE = "At the same change of the target";
const SIDE = "side effects (s.d.)";
const NAMED = 3;

function charts(study: Study, matched: Matched, shown: number[]): HTMLElement[] {
  const change = `change of ${attributeName(study, matched.attribute)} (s.d.)`;
  const each = (make: (row: Row) => Series[]) =>
    matched.directions.flatMap((row, i) =>
      make(row).map((series, j) => ({
        ...series,
        kind: `${series.kind} ${shown.includes(row.direction) ? "shown" : "other"}`,
        label: j ? undefined : String(i + 1),
      })),
    );
  const growth = (label: string, curve: (row: Row) => number[], at: (row: Row) => number) =>
    lineChart(
      each((row) => [
        { kind: "path", x: row.curve.change, y: curve(row) },
        { kind: "dots", x: [matched.change], y: [at(row)] },
      ]),
      change,
      label,
    );
  return [
    growth(
      SIDE,
      (row) => row.curve.side,
      (row) => row.side,
    ),
    ...study.distances.flatMap(({ name }, p) => [
      growth(
        spaced(name),
        (row) => row.curve.distances[p],
        (row) => row.distances[p],
      ),
      lineChart(
        each((row) => [{ kind: "dots", x: [row.distances[p]], y: [row.side] }]),
        `${spaced(name)} at the matched change`,
        SIDE,
        { x: [0], y: [0] },
      ),
    ]),
  ];
}

/** Says which attributes are left out of these directions' side effects, if any are. */
function uncounted(study: Study, rows: Row[]): string {
  const clauses = rows.flatMap(({ direction }) => {
    const { name, companions } = study.directions[direction];
    return companions.length ? `${inWords(companions.map((k) => attributeName(study, k)))} for ${name}` : [];
  });
  return clauses.length ? `Expected, and so not counted: ${clauses.join("; ")}. ` : "";
}

function rows({ study }: Context, { sides }: Sides, matched: Matched): HTMLElement {
  const largest = ({ changes, direction }: Row) =>
    bySize(changes.keys(), (k) => changes[k])
      .filter((k) => k !== matched.attribute && !study.directions[direction].companions.includes(k))
      .slice(0, NAMED)
      .map((k) =>
        el(
          "span.change",
          {},
          `${attributeName(study, k)} `,
          el(`span.${trend(changes[k])}`, {}, signed(changes[k])),
        ),
      );
  const show = (direction: number) =>
    ["left", "right"].map((place, side) =>
      button(
        place,
        () => {
          sides[side].store.set(toDirection(direction));
          scrollTo(0, 0);
        },
        `Show ${directionName(study, direction)} on the ${place}`,
      ),
    );
  return table(
    [
      "",
      "Direction",
      "Step needed",
      "Side effects (s.d.)",
      ...study.distances.map(({ name }) => spaced(name)),
      "Largest of them (s.d.)",
      "Show",
    ],
    matched.directions.map((row, i) => [
      String(i + 1),
      directionName(study, row.direction),
      `${signed(row.t)} ${stepUnit(study.directions[row.direction])}`,
      fixed(row.side),
      ...row.distances.map((value, p) => fixed(value, 1 + digitsFor(study.distances[p].typical))),
      el("span", {}, ...largest(row)),
      el("div.segments", {}, ...show(row.direction)),
    ]),
  );
}

/** What each of two directions drags along for the same change of their subject, if they share one. */
export function costs(study: Study, all: Matched[], directions: number[]): string | null {
  for (const { attribute, change, directions: rows } of all) {
    const [left, right] = directions.map((d) => rows.find(({ direction }) => direction === d));
    if (!left || !right) continue;
    return `To raise ${attributeName(study, attribute)} by ${fixed(change)} s.d., the left changes the other attributes by ${fixed(left.side)} s.d. and the right by ${fixed(right.side)}. ${uncounted(study, [left, right])}`;
  }
  return null;
}

/** Directions that share a subject, compared where each has changed it by the same amount. */
export function matchedSection(context: Context, sides: Sides, subjects: Matched[]): HTMLElement {
  const { study, store, signal } = context;
  const all = subjects.filter(({ directions, too_weak }) => directions.length + too_weak.length > 1);
  if (!all.length) return section(TITLE, prose("No two directions have the same subject."));
  const current = () =>
    all.find(({ attribute }) => attribute === sides.pair.get().target) ??
    all.find(({ directions }) => directions.some(({ direction }) => direction === sides.directions()[0])) ??
    all[0];
  const targets = menu(
    "Target",
    all.map(({ attribute }): [number, string] => [attribute, attributeName(study, attribute)]),
    (target) => sides.pair.set({ target }),
  );
  store.watch(() => targets.show(current().attribute), signal);

  function render(): Child[] {
    const matched = current();
    const weak = matched.too_weak.map((d) => directionName(study, d));
    const amount = `${attributeName(study, matched.attribute)} by ${fixed(matched.change)} s.d.`;
    if (!matched.directions.length)
      return [prose(`None of ${inWords(weak)} raises ${amount} within its walks.`)];
    return [
      prose(
        `Methods take strides of different length, so each is followed until it has raised ${amount}, marked by a dot. Side effects are the length of the change in all other attributes. Lower is better on every plot. `,
        uncounted(study, matched.directions),
        weak.length > 0 && `Too weak to get that far: ${inWords(weak)}.`,
      ),
      el("div.multiples", {}, ...charts(study, matched, sides.directions())),
      el("div.wide.listing", {}, rows(context, sides, matched)),
    ];
  }
  return section(
    TITLE,
    targets.element,
    live(context, () => [current(), ...sides.directions()], render),
  );
}
