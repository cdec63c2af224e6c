import type { Direction } from "../../data/bundle";
import type { Study } from "../../data/study";
import { el } from "../../ui/dom";
import type { Figure } from "../../ui/figures";
import { interval } from "../../ui/words";
import { type Domain, domainOf, stretch } from "../charts/bars";
import type { Baseline } from "../records";
import { STANDINGS, standing } from "../words";

/** The cells of one figure's column. Each draws its size over that of chance, or the range of the random directions. */
export function figureColumn(
  study: Study,
  baseline: Baseline | null,
  { key, write }: Figure,
  unit: Direction["unit"],
) {
  // Strength alone has a unit, and chance is per σ.
  const compares = (other: Direction["unit"]) => key !== "target_effect" || other === unit;
  const chance = compares("sigma") ? (baseline?.summary[key] ?? []).map(Math.abs) : [];
  const ends = study.directions
    .filter((direction) => compares(direction.unit))
    .flatMap(({ summary, chance }) => [
      summary[key].low,
      summary[key].high,
      key === "target_effect" ? (chance?.threshold ?? 0) : 0,
    ]);
  const domain: Domain = domainOf([...chance, ...ends.map(Math.abs)]);
  const range: Domain = [Math.min(...chance), Math.max(...chance)];
  const band = () => chance.length > 0 && stretch("chance", domain, ...range);
  return {
    direction(direction: Direction) {
      const { summary, subject, chance: test } = direction;
      if (subject === null) return el("td.estimate", {}, "–");
      const { value, low, high } = summary[key];
      const sign = value < 0 ? -1 : 1;
      const tested = key === "target_effect" && test;
      return el(
        "td.estimate",
        {},
        el("b", {}, write(value)),
        el(
          "span.track",
          {},
          key === "target_effect" ? test && stretch("chance", domain, 0, test.threshold) : band(),
          stretch("whisker", domain, sign * low, sign * high),
          stretch("dot", domain, sign * value),
        ),
        write(low) !== write(high) || !Number.isFinite(low + high)
          ? el("small", {}, interval(low, high, write))
          : el("small", {}, "\u00a0"),
        tested && el("small.verdict-of-chance", {}, STANDINGS[standing(direction)]),
      );
    },
    chance: () =>
      el(
        "td.estimate",
        {},
        el("span.track", {}, band(), ...chance.map((value) => stretch("notch", domain, value))),
        el("small", {}, interval(...range, write).replaceAll("+", "")),
      ),
  };
}
