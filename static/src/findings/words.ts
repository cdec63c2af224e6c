import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { attributeName, trend } from "../ui/words";

/** An attribute's name, in the colour of the way it moves. */
export const mention = (study: Study, attribute: number, effect: number) =>
  el(`b.${trend(effect)}`, {}, attributeName(study, attribute));

export const directionName = (study: Study, direction: number) => study.directions[direction].name;

export const directionMention = (study: Study, direction: number) =>
  el("b", {}, directionName(study, direction));

/** Whether directions count their steps alike, so that the sizes of their effects can be compared. */
export const sameUnit = (study: Study, directions: number[]) =>
  new Set(directions.map((d) => study.directions[d].unit)).size < 2;
