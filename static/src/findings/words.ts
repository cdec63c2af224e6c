import type { Direction } from "../data/bundle";
import type { Study } from "../data/study";
import { type Child, el } from "../ui/dom";
import { term } from "../ui/explain";
import { firstFew } from "../ui/text";
import { attributeName, effectUnit, interval, percent, signed, trend } from "../ui/words";

/** How many names a sentence gives before it counts the rest. */
const NAMED = 6;

/** An attribute's name, in the colour of the way it moves. */
export const mention = (study: Study, attribute: number, effect = 0) =>
  el("b", { class: effect !== 0 && trend(effect) }, attributeName(study, attribute));

export const directionName = (study: Study, direction: number) => study.directions[direction].name;

export const directionMention = (study: Study, direction: number) =>
  el("b", {}, directionName(study, direction));

/** Whether a direction has an attribute's name, so that a sentence should not say both. */
export const isNamedFor = (study: Study, direction: number, attribute: number) =>
  directionName(study, direction).toLowerCase() === attributeName(study, attribute).toLowerCase();

/** A name with a comma in it is quoted, or it would read as two. */
const boldList = (names: string[], most: number) =>
  firstFew(names, most, (name) => el("b", {}, name.includes(",") ? `“${name}”` : name), String);

export const directionList = (study: Study, directions: number[], most = NAMED): Child[] =>
  boldList(
    directions.map((d) => directionName(study, d)),
    most,
  );

export const attributeList = (study: Study, attributes: number[], most = NAMED): Child[] =>
  boldList(
    attributes.map((k) => attributeName(study, k)),
    most,
  );

/** The form of a verb or noun that agrees with a list. */
export const agreeing = (items: unknown[], one: string, several: string) =>
  items.length === 1 ? one : several;

export const raises = (effect: number) => (effect > 0 ? "raises" : "lowers");

/** "raises snow in 98% of walks" */
export function whatItDoes(study: Study, d: number): Child[] {
  const { subject, summary } = study.directions[d];
  if (subject === null) return ["moves no attribute"];
  const [{ value }, share] = [summary.target_effect, summary.trending.value];
  return [
    `${raises(value)} `,
    isNamedFor(study, d, subject) ? "its score" : mention(study, subject, value),
    share >= 0.5
      ? ` in ${percent(share)} of walks`
      : ` on average, but steadily in only ${percent(share)} of walks`,
  ];
}

/** "+0.35 (+0.31 to +0.39)" */
export const estimate = (value: number, low: number, high: number) =>
  `${signed(value)} (${interval(low, high)})`;

/** What an effect is, for a reader who has not met the unit. */
export const effectMeaning = ({ unit }: Direction) =>
  `An effect is the change in an attribute’s score, in standard deviations (s.d.), for a step of ${
    unit === "sigma" ? "σ, the usual spread of codes along the direction" : "one code unit"
  }.`;

/** The unit of an effect, which opens its meaning. */
export const unitTerm = (direction: Direction) => term(effectUnit(direction), effectMeaning(direction));

/** Where a direction stands against chance. A random one that passes has only been lucky. */
export function standing({ chance, method }: Direction) {
  if (!chance) return "untested";
  return !chance.beaten ? "within" : method === "random" ? "lucky" : "beats";
}

export const STANDINGS = {
  beats: "beats chance",
  lucky: "random, and lucky",
  within: "does not beat chance",
  untested: "not tested against chance",
};
