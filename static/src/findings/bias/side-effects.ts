import type { Direction } from "../../data/bundle";
import type { Study } from "../../data/study";
import type { Context } from "../../state/context";
import { type Child, el } from "../../ui/dom";
import { attributeName, counted, effectUnit, interval, signed, whole } from "../../ui/words";
import { barChart, domainOf } from "../charts/bars";
import { choice } from "../choices";
import { fillWhenNear, prose } from "../layout";
import type { Cells, Overview } from "../records";
import { directionMention, mention } from "../words";

type SideEffects = Overview["side_effects"];
type Figures = Record<"effect" | "low" | "high" | "expected", Cells>;

const HEADLINED = 4;
/** A direction's further side effects are under "Learned, or added?". */
const MOST_BARS = 24;

/** Each direction's, in the order in which they first appear. */
function byDirection(all: SideEffects): SideEffects[] {
  const groups = new Map(all.map(({ direction }): [number, SideEffects] => [direction, []]));
  for (const each of all) groups.get(each.direction)?.push(each);
  return [...groups.values()];
}

/** The largest undeclared side effect of each of the first few directions. */
export function largestSideEffects(study: Study, all: SideEffects, { effect }: Figures): Child[] {
  if (study.walks.count < 2) return ["One walk is too few to be sure of a side effect."];
  const undeclared = all.filter(({ declared }) => !declared);
  if (!undeclared.length)
    return [
      all.length ? "Every side effect is one that the author expects." : "No direction has a side effect.",
    ];
  const clauses = byDirection(undeclared)
    .slice(0, HEADLINED)
    .map(([{ direction, attribute }]) => {
      const size = effect(direction, attribute);
      return el(
        "span",
        {},
        directionMention(study, direction),
        size > 0 ? " raises " : " lowers ",
        mention(study, attribute, size),
      );
    });
  return [
    `${counted(undeclared.length, "side effect")}. `,
    ...clauses.flatMap((clause, i) => [i > 0 && "; ", clause]),
    ".",
  ];
}

/** A chart for each direction, on one scale for each unit, in the order of their largest side effects. */
export function sideEffectCharts({ study, store }: Context, all: SideEffects, figures: Figures): Child[] {
  const { effect, low, high, expected } = figures;
  const groups = byDirection(all);
  const domainFor = (unit: Direction["unit"]) =>
    domainOf(
      all
        .filter(({ direction }) => study.directions[direction].unit === unit)
        .flatMap((each) => [low, high, expected].map((cells) => cells(each.direction, each.attribute))),
    );
  const domains = { sigma: domainFor("sigma"), raw: domainFor("raw") };
  const chart = (group: SideEffects) => {
    const d = group[0].direction;
    const direction = study.directions[d];
    const bars = group.slice(0, MOST_BARS).map(({ attribute: k, declared }) => ({
      label: el("span", {}, attributeName(study, k), declared && el("small", {}, " expected")),
      value: effect(d, k),
      ticks: [expected(d, k)],
      handle: {
        ...choice(store, { direction: d, held: k }),
        title: `${attributeName(study, k)} ${signed(effect(d, k))} (${interval(low(d, k), high(d, k))})${Number.isNaN(expected(d, k)) ? "" : `; the population predicts ${signed(expected(d, k))}`}`,
        "data-attribute": study.names[k],
        "data-declared": declared,
      },
    }));
    const subject = direction.subject !== null && ` moves ${attributeName(study, direction.subject)}`;
    return el(
      "figure",
      { "data-direction": direction.name },
      el("figcaption", {}, el("b", {}, direction.name), subject),
      barChart(bars, `mean effect (${effectUnit(direction)})`, { domain: domains[direction.unit] }),
      group.length > MOST_BARS && el("small", {}, `The first ${MOST_BARS} of ${whole(group.length)}.`),
    );
  };
  const clean = study.directions
    .filter((_, d) => !groups.some(([first]) => first.direction === d))
    .map(({ name }) => name);
  return [
    el(
      "div.multiples.side-effects",
      {},
      ...groups.map((group, i) => fillWhenNear(el("div"), i, async () => [chart(group)])),
    ),
    all.length > 0 && clean.length > 0 && prose(`No side effect: ${clean.join("; ")}.`),
  ];
}
