import type { Study } from "../../data/study";
import { type Child, el } from "../../ui/dom";
import { attributeName, counted, effectUnit, listed, signed } from "../../ui/words";
import type { Context } from "../../views/view";
import { prose } from "../article";
import { barChart, domainOf } from "../charts/bars";
import { choice } from "../choices";
import type { Cells, Overview } from "../records";
import { directionMention, interval, mention } from "../words";

type SideEffects = Overview["side_effects"];
type Figures = Record<"effect" | "low" | "high" | "expected", Cells>;

const HEADLINED = 4;

/** The largest undeclared side effect of each of the first few directions. */
export function largestSideEffects(study: Study, all: SideEffects, { effect }: Figures): Child[] {
  const undeclared = all.filter(({ declared }) => !declared);
  if (!undeclared.length)
    return [
      all.length ? "Every side effect is one that the author expects." : "No direction has a side effect.",
    ];
  const firsts = undeclared.filter(
    (each, i) => undeclared.findIndex((other) => other.direction === each.direction) === i,
  );
  const clauses = firsts.slice(0, HEADLINED).map(({ direction, attribute }) => {
    const size = effect(direction, attribute);
    return el(
      "span",
      {},
      directionMention(study, direction),
      size > 0 ? " raises " : " lowers ",
      mention(study, attribute, size),
    );
  });
  return [`${counted(undeclared.length, "side effect")}. `, ...listed(clauses), "."];
}

/** A chart for each direction, on one scale, in the order of their largest side effects. */
export function sideEffectCharts({ study, store }: Context, all: SideEffects, figures: Figures): Child[] {
  const { effect, low, high, expected } = figures;
  const directions = [...new Set(all.map(({ direction }) => direction))];
  const domain = domainOf(
    all.flatMap((each) => [low, high, expected].map((cells) => cells(each.direction, each.attribute))),
  );
  const chart = (d: number) => {
    const direction = study.directions[d];
    const bars = all
      .filter((each) => each.direction === d)
      .map(({ attribute: k, declared }) => ({
        label: el("span", {}, attributeName(study, k), declared && el("small", {}, " expected")),
        value: effect(d, k),
        ticks: [expected(d, k)],
        handle: {
          ...choice(store, { direction: d, held: k }),
          title: `${attributeName(study, k)} ${signed(effect(d, k))} (${interval(low(d, k), high(d, k))}); the population predicts ${signed(expected(d, k))}`,
          "data-attribute": study.names[k],
          "data-declared": declared,
        },
      }));
    const subject = direction.subject !== null && ` moves ${attributeName(study, direction.subject)}`;
    return el(
      "figure",
      { "data-direction": direction.name },
      el("figcaption", {}, el("b", {}, direction.name), subject),
      barChart(bars, `mean effect (${effectUnit(direction)})`, { domain }),
    );
  };
  const clean = study.directions.filter((_, d) => !directions.includes(d)).map(({ name }) => name);
  return [
    el("div.multiples.side-effects", {}, ...directions.map(chart)),
    all.length > 0 && clean.length > 0 && prose(`No side effect: ${clean.join("; ")}.`),
  ];
}
