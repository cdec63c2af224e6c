import type { Direction } from "../data/bundle";
import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { term } from "../ui/explain";
import { FIGURES } from "../ui/figures";
import { attributeName, fixed, interval, stepUnit, trend, whole } from "../ui/words";

/** For each figure, a few words under it and then the paragraphs that explain it. */
function meanings(study: Study, direction: Direction, name: string) {
  const { summary, chance } = direction;
  return {
    target_effect: [
      `how far a step moves ${name}`,
      `The mean change in ${name} for a step of one ${stepUnit(direction)}. It is counted in standard deviations (s.d.), where 1 is the usual spread of ${name} among the generator’s pictures.`,
      chance &&
        `One random direction in twenty reaches ${fixed(chance.threshold)}, so it takes more than that to beat chance.`,
    ],
    attributes_moved: [
      `of ${whole(study.names.length)}; fewer is cleaner`,
      "How many attributes change, with small changes counted as fractions. A weak direction can score well, so read it with strength.",
      `Some attributes go with ${name} in the generator’s own pictures. That alone would give ${fixed(summary.expected_moved, 1)}.`,
    ],
    consistency: [
      "1 if all walks change alike",
      "How alike the walks are. It is 1 when every walk changes the attributes in the same proportions, and 0 when they have nothing in common.",
    ],
    informativeness: [
      `of walks mainly change ${name}`,
      `The share of walks that have ${name} among their three largest changes.`,
    ],
  };
}

export function figures(study: Study, direction: Direction): HTMLElement[] {
  const { subject, summary } = direction;
  if (subject === null) return [];
  const name = attributeName(study, subject);
  const all = meanings(study, direction, name);
  return FIGURES.map(({ key, title, write }) => {
    const { value, low, high } = summary[key];
    const [gloss, ...explanation] = all[key];
    const range = interval(low, high, write);
    // "100% to 100%" adds nothing to the figure.
    const tight = Number.isFinite(low + high) && write(low) === write(high);
    return el(
      "div.figure",
      {},
      el(
        "h3",
        {},
        term(
          title,
          ...explanation,
          Number.isFinite(low + high) ? `Its 95% interval is ${range}.` : "One walk gives no interval.",
        ),
      ),
      el(
        "p",
        {},
        el("strong", { class: key === "target_effect" && trend(value) }, write(value)),
        !tight && el("span.interval", {}, ` ${range}`),
      ),
      el("p.gloss", {}, gloss),
    );
  });
}
