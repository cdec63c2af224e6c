import type { Direction, Effects } from "../data/bundle";

/** The verdict on a direction in a few words: whether it does something, more than luck would, and nothing else. */
export function conclusion(
  { subject, target, method, chance, companions }: Direction,
  attributes: Effects,
): string {
  if (subject === null) return "Nothing was found.";
  if (chance?.beaten === false) return "It does no better than chance.";
  if (chance?.beaten && method === "random") return "It is random, and beats chance only by luck.";
  if (!attributes.salient[subject]) {
    const doubt = target === null ? "has no steady effect" : "does not work reliably";
    return chance ? `It beats chance, but ${doubt}.` : `It ${doubt}.`;
  }
  const does = `${target === null ? "It has a steady effect" : "It works"}${chance ? " and beats chance" : ""}`;
  const drags = attributes.side_effect.some((found, k) => found && k !== subject && !companions.includes(k));
  return drags ? `${does}, but has side effects.` : `${does}.`;
}
