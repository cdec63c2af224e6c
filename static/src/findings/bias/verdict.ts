// Whether a side effect is inherited from the generator, and on whom it falls.

import type { Effects } from "../../data/bundle";
import { loadDetail, type Study } from "../../data/study";
import type { State } from "../../state/state";
import type { Child } from "../../ui/dom";
import { attributeName, counted, signed } from "../../ui/words";
import type { Verdict } from "../layout";
import type { Overview } from "../records";
import { attributeList, directionMention, estimate, mention, raises, unitTerm } from "../words";
import { onWhom } from "./splits";

/** What the interval of the added part allows us to say of the whole effect. */
function source({ effect, added_low, added_high }: Effects, k: number): string {
  const [least, most] = [added_low[k] / effect[k], added_high[k] / effect[k]].sort((a, b) => a - b);
  if (most < 0.5)
    return least > 0
      ? "Most of this is inherited from the generator."
      : "This is inherited from the generator.";
  if (least > 0.5)
    return most < 1 ? "The direction itself adds most of this." : "The direction itself adds this.";
  if (least > 0)
    return most < 1
      ? "Part is inherited from the generator, and the direction adds part."
      : "The direction itself adds at least part of this.";
  return most < 1
    ? "At least part of this is inherited from the generator."
    : "Whether this is inherited cannot be told.";
}

function inheritance(study: Study, attributes: Effects, subject: number, k: number): string {
  const { effect, correlation, expected, added, added_low, added_high } = attributes;
  const [own, other] = [subject, k].map((each) => attributeName(study, each));
  if (Number.isNaN(added[k]))
    return `In the generator’s images it correlates ${signed(correlation[k])} with ${own}. To say more takes a population of codes that surely predict ${own}. `;
  const tendency =
    Math.abs(expected[k]) < Math.abs(effect[k]) / 10
      ? `In the generator’s own images, ${other} hardly goes with ${own}`
      : `Images that the generator draws with ${effect[subject] > 0 ? "more" : "less"} ${own} tend to have ${expected[k] > 0 ? "more" : "less"} ${other}`;
  return `${tendency}, which predicts ${signed(expected[k])}. The direction adds ${estimate(added[k], added_low[k], added_high[k])}. `;
}

/** For an attribute that is not a side effect: what the direction's side effects are, if it has any. */
function withoutSideEffect(
  study: Study,
  all: Overview["side_effects"],
  attributes: Effects,
  d: number,
  k: number,
) {
  const own = all.filter(({ direction }) => direction === d).map(({ attribute }) => attribute);
  const [name, isSubject] = [directionMention(study, d), k === study.directions[d].subject];
  const { effect, low, high } = attributes;
  let says: Child[] = [name, " has no sure side effect on ", mention(study, k), "."];
  if (!all.length) says = ["No direction was found to have a side effect."];
  else if (!own.length) says = ["No side effect of ", name, " was found."];
  else if (isSubject)
    says = [name, ` has ${counted(own.length, "side effect")}, on `, ...attributeList(study, own), "."];
  return {
    says,
    because: [
      `Along ${study.directions[d].name}, the mean effect on ${attributeName(study, k)}`,
      isSubject && ", which it is judged by,",
      ` is ${estimate(effect[k], low[k], high[k])}. A side effect is a sure change of at least ${study.thresholds.effect} in another attribute.`,
    ],
  };
}

export async function biasVerdict(
  study: Study,
  all: Overview["side_effects"],
  state: State,
): Promise<Verdict> {
  if (study.walks.count < 2)
    return { says: ["One walk is too few to be sure of a side effect."], because: [] };
  const [d, k] = [state.direction, state.held ?? 0];
  const direction = study.directions[d];
  const { attributes } = await loadDetail(study, direction);
  const { effect, side_effect, added } = attributes;
  if (!side_effect[k] || direction.subject === null) return withoutSideEffect(study, all, attributes, d, k);
  return {
    says: [
      directionMention(study, d),
      ` also ${raises(effect[k])} `,
      mention(study, k, effect[k]),
      direction.companions.includes(k) ? ", as the author expects. " : ". ",
      Number.isNaN(added[k]) ? "Whether this is inherited cannot be told." : source(attributes, k),
    ],
    because: [
      `The mean effect is ${signed(effect[k])} `,
      unitTerm(direction),
      ". ",
      inheritance(study, attributes, direction.subject, k),
      // Only format 1 lacks the key.
      direction.chance === undefined &&
        "This older site predicts from plain correlations, which understate what is inherited. ",
      ...(await onWhom(study, d, k, effect[k])),
    ],
  };
}
