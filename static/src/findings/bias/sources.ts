import { loadDetail, type Study } from "../../data/study";
import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import type { State } from "../../state/state";
import type { Child } from "../../ui/dom";
import { attributeName, effectUnit, interval, signed } from "../../ui/words";
import { barChart } from "../charts/bars";
import { heatmap } from "../charts/matrix";
import { choice } from "../choices";
import { prose } from "../layout";
import { loadCells, loadFindings } from "../records";
import { directionMention, mention } from "../words";

/** With fewer side effects than this, the next largest effects make up the number. */
const LEAST_ROWS = 4;

const UNKNOWN =
  "What the direction adds cannot be told: that takes a population of codes that surely predict the subject.";

/** Whether the held attribute's change is inherited from the population, in a sentence. */
export async function verdict(study: Study, { direction: d, held: k }: State): Promise<Child[]> {
  const direction = study.directions[d];
  if (k === null || direction.subject === null || k === direction.subject) return [];
  const { effect, correlation, expected, added, added_low, added_high } = (await loadDetail(study, direction))
    .attributes;
  const subject = attributeName(study, direction.subject);
  const opening = [
    directionMention(study, d),
    " moves ",
    mention(study, k, effect[k]),
    ` by ${signed(effect[k])}. `,
  ];
  if (Number.isNaN(added[k]))
    return [
      ...opening,
      `It correlates ${signed(correlation[k])} with ${subject} in the population. ${UNKNOWN}`,
    ];
  const bounds = interval(added_low[k], added_high[k]);
  return [
    ...opening,
    `The way it goes with ${subject} in the population predicts ${signed(expected[k])}, `,
    added_low[k] > 0 || added_high[k] < 0
      ? `and the direction adds ${signed(added[k])} (${bounds}).`
      : `and there is no sure sign that the direction adds to that (${bounds}).`,
  ];
}

/** Each side effect, less what the population predicts. */
export async function addedChart({ study, store }: Context, d: number): Promise<Child[]> {
  const direction = study.directions[d];
  if (direction.subject === null) return [prose("This direction moves none of the attributes.")];
  const { effect, side_effect, correlation, expected, added, added_low, added_high } = (
    await loadDetail(study, direction)
  ).attributes;
  const others = bySize(effect.keys(), (k) => effect[k])
    .filter((k) => k !== direction.subject)
    .filter((k, i) => side_effect[k] || i < LEAST_ROWS);
  if (added.some(Number.isNaN)) {
    const correlations = others.map((k) => ({
      label: attributeName(study, k),
      figures: [signed(effect[k])],
      value: correlation[k],
      handle: choice(store, { held: k }),
    }));
    const title = `correlation with ${attributeName(study, direction.subject)}`;
    return [prose(UNKNOWN), barChart(correlations, title, { head: ["effect"], domain: [-1, 1] })];
  }
  const bars = others.map((k) => ({
    label: attributeName(study, k),
    figures: [signed(effect[k]), signed(expected[k])],
    value: added[k],
    interval: [added_low[k], added_high[k]] as [number, number],
    handle: choice(store, { held: k }),
  }));
  const reach = Math.max(
    study.thresholds.effect,
    ...bars.flatMap(({ value, interval }) => [value, ...interval].map(Math.abs)).filter(Number.isFinite),
  );
  return [
    prose(
      `Images with more ${attributeName(study, direction.subject)} differ in other ways too, and that much the generator has learned. The bars show the rest, which this direction adds, with 95% intervals.`,
    ),
    barChart(bars, `added effect (${effectUnit(direction)})`, {
      head: ["effect", "learned"],
      domain: [-reach, reach],
    }),
  ];
}

/** Which effects go together, walk by walk. */
export async function correlationChart({ study, store }: Context, d: number): Promise<Child[]> {
  const { moved, columns } = await loadFindings(study, d);
  const r = await loadCells(study, columns.correlations);
  const names = moved.map((k) => attributeName(study, k));
  return [
    prose(
      "Where a walk that moves one attribute further than most also moves another further, the two are red. The most moved attributes come first.",
    ),
    heatmap({
      label: "Correlation of effects across walks",
      rows: names,
      columns: names,
      limit: 1,
      unit: "correlation",
      hint: "Click a cell to see the walks that move its row’s attribute most.",
      cell: (a, b) => ({
        value: r(a, b),
        text: `${names[a]} and ${names[b]}: ${signed(r(a, b))}`,
        choose: () => store.set({ held: moved[a], order: "highest" }),
      }),
    }),
  ];
}
