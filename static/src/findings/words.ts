import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { attributeName, effectUnit, signed, trend } from "../ui/words";

/** An attribute's name, in the colour of the way it moves. */
export const mention = (study: Study, attribute: number, effect: number) =>
  el(`b.${trend(effect)}`, {}, attributeName(study, attribute));

export const directionName = (study: Study, direction: number) => study.directions[direction].name;

export const directionMention = (study: Study, direction: number) =>
  el("b", {}, directionName(study, direction));

export const interval = (low: number, high: number, write: (value: number) => string = signed) =>
  Number.isFinite(low + high) ? `${write(low)} to ${write(high)}` : "no interval";

/** The unit of effects that are drawn together, which may come from directions with different steps. */
export const sharedUnit = (study: Study, directions: Iterable<number>) => {
  const units = new Set([...directions].map((at) => effectUnit(study.directions[at])));
  return units.size === 1 ? [...units][0] : "s.d. per unit of t";
};

/** Positions, by the size of what `value` gives for each, largest first. */
export const bySize = (positions: Iterable<number>, value: (position: number) => number) =>
  [...positions].sort((a, b) => Math.abs(value(b) || 0) - Math.abs(value(a) || 0));
