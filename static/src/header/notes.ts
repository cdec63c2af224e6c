import type { Direction, Effects } from "../data/bundle";
import { isZeroShot, type Study } from "../data/study";
import { attributeName, fixed, percent, signed, stepName } from "../ui/words";

// One code in a hundred is outside by definition, so only a share well above that is worth a note.
const MANY_OUTSIDE = 0.1;

/** What a reader should know before believing the figures. */
export function notes(study: Study, direction: Direction, attributes: Effects, filtered: boolean): string[] {
  const { target, lead, training } = direction;
  const outside = direction.outside ?? [];
  const worst = Math.max(0, ...outside);
  const zeroShot = study.names.filter((_, k) => isZeroShot(study, k)).length;
  const all = [
    target !== null &&
      lead !== null &&
      target !== lead &&
      `Its target is ${attributeName(study, target)}, but ${attributeName(study, lead)} moves most (${signed(attributes.effect[lead])}).`,
    training?.chance &&
      "On held-out photos it does no better than chance, so these walks say nothing of the table.",
    direction.chance?.beaten === false &&
      `Beating chance takes a strength of ${fixed(direction.chance.threshold)}.`,
    training?.circular && "Trained on the scorer that judges it here, which flatters it.",
    direction.unit === "raw" &&
      "Its effects are per unit of its own, not per σ, so their sizes do not compare with other directions’.",
    // A small population sets too tight a limit, which shows as the same share at every step.
    (worst - Math.min(worst, ...outside) >= MANY_OUTSIDE || worst > 0.5) &&
      `At ${stepName(direction, outside.lastIndexOf(worst))}, ${percent(worst)} of walks have left the population.`,
    zeroShot > 0 &&
      `${zeroShot === study.names.length ? "Scores" : "Some scores"} are zero-shot, from text prompts.`,
    study.filter && `A filter dropped ${percent(study.filter.dropped)} of codes.`,
    filtered && "Means and summary figures cover all classes.",
  ];
  return all.filter((note) => typeof note === "string");
}
