import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { attributeName, trend } from "../ui/words";

/** An attribute's name, in the colour of the way it moves. */
export const mention = (study: Study, attribute: number, effect: number) =>
  el(`b.${trend(effect)}`, {}, attributeName(study, attribute));

export const directionName = (study: Study, direction: number) => study.directions[direction].name;

export const directionMention = (study: Study, direction: number) =>
  el("b", {}, directionName(study, direction));
