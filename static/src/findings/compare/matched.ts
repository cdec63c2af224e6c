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
import type { Matched, Reached } from "../records";
import { directionName } from "../words";
import { LETTERS, type Sides } from "./pair";
import { sideText, uncounted } from "./verdict";

const TITLE = "At the same change of the target";
const SIDE = "side effects (s.d.)";
const NAMED = 3;
/** More directions than this go by their numbers in the table. */
const MOST_NAMES = 4;

function charts(study: Study, matched: Matched, shown: number[]): HTMLElement[] {
  const change = `change of ${attributeName(study, matched.attribute)} (s.d.)`;
  const each = (make: (row: Reached) => Series[]) =>
    matched.directions.flatMap((row, i) =>
      make(row).map((series, j) => ({
        ...series,
        kind: `${series.kind} ${shown.includes(row.direction) ? "shown" : "other"}`,
        label: j
          ? undefined
          : matched.directions.length > MOST_NAMES
            ? String(i + 1)
            : directionName(study, row.direction),
      })),
    );
  const growth = (label: string, curve: (row: Reached) => number[], at: (row: Reached) => number) =>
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

function rows({ study }: Context, { sides }: Sides, matched: Matched): HTMLElement {
  const largest = ({ changes, direction }: Reached) =>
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
    LETTERS.map((place, side) =>
      button(
        place,
        () => {
          sides[side].store.set(toDirection(direction));
          scrollTo(0, 0);
        },
        `Show ${directionName(study, direction)} as ${place}`,
      ),
    );
  return table(
    [
      "",
      "Direction",
      "Step needed",
      "Side effects (s.d.)",
      "In a walk: mean, largest",
      ...study.distances.map(({ name }) => spaced(name)),
      `The ${NAMED} largest (s.d.)`,
      "Show as",
    ],
    matched.directions.map((row, i) => [
      String(i + 1),
      directionName(study, row.direction),
      `${signed(row.t)} ${stepUnit(study.directions[row.direction])}`,
      sideText(row),
      [row.dependency_mean, row.dependency_max].map((value) => fixed(value ?? null)).join(", "),
      ...row.distances.map((value, p) => fixed(value, 1 + digitsFor(study.distances[p].typical))),
      el("span", {}, ...largest(row)),
      el("div.segments", {}, ...show(row.direction)),
    ]),
  );
}

/** Directions that share a subject, compared where each has changed it by the same amount. */
export function matchedSection(context: Context, sides: Sides, subjects: Matched[]): HTMLElement {
  const { study, store, signal } = context;
  const members = ({ directions, too_weak }: Matched) => [
    ...directions.map((row) => row.direction),
    ...too_weak,
  ];
  const all = subjects.filter((each) => members(each).length > 1);
  if (!all.length) return section(TITLE, prose("No two directions are meant to change the same attribute."));
  /** The subject that was asked for, or else that of a direction on show. */
  const current = (): Matched | undefined =>
    all.find(({ attribute }) => attribute === sides.pair.get().target) ??
    sides.directions().flatMap((d) => all.filter((each) => members(each).includes(d)))[0];
  const targets = menu<number | null>(
    "Target",
    [
      [null, "that of the pair above"],
      ...all.map(({ attribute }): [number, string] => [attribute, attributeName(study, attribute)]),
    ],
    (target) => sides.pair.set({ target }),
  );
  store.watch(() => targets.show(current()?.attribute ?? null), signal);

  function render(): Child[] {
    const matched = current();
    if (!matched) {
      const names = sides.directions().map((d) => directionName(study, d));
      return [
        prose(
          `No other direction has the aim of ${names.join(" or of ")}. Choose a target that several share.`,
        ),
      ];
    }
    const weak = matched.too_weak.map((d) => directionName(study, d));
    const name = attributeName(study, matched.attribute);
    const amount = `${name} by ${fixed(matched.change)} s.d.`;
    if (!matched.directions.length)
      return [prose(`None of ${inWords(weak)} raises ${amount} within its walks.`)];
    return [
      prose(
        `Every direction for ${name} is followed until it has raised ${amount}, marked by a dot, since some take longer strides than others. Lower is better on every plot. `,
        weak.length > 0 && `Too weak to get that far: ${inWords(weak)}.`,
      ),
      el("div.multiples.roomy", {}, ...charts(study, matched, sides.directions())),
      el(
        "div.wide.listing",
        { tabindex: 0, role: "group", "aria-label": TITLE },
        rows(context, sides, matched),
      ),
      prose(
        "Side effects are the length of the mean change in all other attributes. Walks can cancel in a mean, so the next column gives the size of the changes within a walk: the mean and the largest over attributes. ",
        uncounted(study, matched.directions),
      ),
    ];
  }
  return section(
    TITLE,
    targets.element,
    live(context, () => [current(), ...sides.directions()], render),
  );
}
