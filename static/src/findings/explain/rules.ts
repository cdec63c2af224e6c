import type { Condition } from "../../data/bundle";
import type { Study } from "../../data/study";
import type { Context } from "../../state/context";
import { type Child, el } from "../../ui/dom";
import { attributeName, conditionText, percent, signed } from "../../ui/words";
import { selecting } from "../choices";
import type { Rule } from "../records";
import { directionName } from "../words";

const COLOURS = { rises: "rising", falls: "falling", "does not rise": "", "does not fall": "" };

/** "cold is high and fog is low" */
function premise(study: Study, conditions: Condition[]): string {
  const clauses = [...new Set(conditions.map(({ attribute }) => attribute))].map((k) => {
    const sides = new Set(conditions.filter(({ attribute }) => attribute === k).map(({ above }) => above));
    return `${attributeName(study, k)} is ${sides.size > 1 ? "middling" : sides.has(true) ? "high" : "low"}`;
  });
  return clauses.join(" and ");
}

/** "when cold is high, ice rises: 31% of walks, 94% right" */
export const ruleWords = (study: Study, rule: Rule): Child[] => [
  `when ${premise(study, rule.conditions)}, `,
  el("b", { class: COLOURS[rule.outcome] }, `${attributeName(study, rule.attribute)} ${rule.outcome}`),
  `: ${percent(rule.support)} of walks, ${percent(rule.confidence)} right`,
];

/** Rules as buttons, each of which selects its walks along its direction. */
export function ruleList({ study, store }: Context, rules: Rule[]): HTMLElement {
  const item = (rule: Rule) =>
    el(
      "button.rule",
      selecting(store, rule.conditions, { direction: rule.direction, held: rule.attribute }),
      el("span.along", {}, directionName(study, rule.direction)),
      el("span.words", {}, ...ruleWords(study, rule)),
      el(
        "small",
        {},
        `Starting ${rule.conditions.map((each) => conditionText(study, each)).join(" and ")}. Mean effect ${signed(rule.effect)}, against ${signed(rule.otherwise)} otherwise. Without the condition it would be ${percent(rule.base)} right.`,
      ),
    );
  return el("div.rules", {}, ...rules.map(item));
}
