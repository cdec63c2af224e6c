// What was found about which walks show an effect.

import { loadDetail, type Study } from "../../data/study";
import { bySize } from "../../numbers";
import type { State } from "../../state/state";
import type { Child } from "../../ui/dom";
import { counted, percent, signed } from "../../ui/words";
import type { Meeting } from "../groups";
import type { Verdict } from "../layout";
import { type Explanation, isExplained, loadFindings, modelsOf, type Rule } from "../records";
import { directionMention, isNamedFor, mention, unitTerm } from "../words";
import { ruleFigures, ruleWords } from "./rules";

/** The starting attribute that the models which were found lean on most. */
function cause({ tree, additive, linear }: Explanation): number | undefined {
  if (tree.found && tree.nodes[1]) return tree.nodes[1].conditions[0]?.attribute;
  if (additive.found) return additive.shapes[0]?.attribute;
  if (linear.found) return bySize(linear.terms, ({ weight }) => weight)[0]?.attribute;
  return additive.interaction?.attributes[0];
}

export async function explainVerdict(
  study: Study,
  meeting: Meeting,
  rules: Rule[],
  state: State,
): Promise<Verdict> {
  const [d, k] = [state.direction, state.held ?? 0];
  const [{ held_out, explanations }, { attributes }] = await Promise.all([
    loadFindings(study, d),
    loadDetail(study, study.directions[d]),
  ]);
  if (!held_out)
    return {
      says: [
        `${counted(study.walks.count, "walk")} ${study.walks.count === 1 ? "is" : "are"} too few to explain.`,
      ],
      because: [
        "A model needs enough walks to be fitted on some and tested on others. Build the study with more.",
      ],
    };
  const along = ["Along ", directionMention(study, d), ", "];
  const own = rules.filter(({ direction, attribute }) => direction === d && attribute === k);
  const rule = own.find(
    ({ conditions }) =>
      conditions.length === state.when.length &&
      conditions.every(({ attribute, above, threshold }, i) => {
        const other = state.when[i];
        return attribute === other.attribute && above === other.above && threshold === other.threshold;
      }),
  );
  if (rule)
    return {
      says: [...along, ...ruleWords(study, meeting, rule), "."],
      because: ruleFigures(study, meeting, rule),
    };

  const effect = attributes.effect[k];
  const subject: Child[] = [
    "The effect of ",
    directionMention(study, d),
    ...(isNamedFor(study, d, k) ? [] : [" on ", mention(study, k, effect)]),
  ];
  const mean = [`It is ${signed(effect)} `, unitTerm(study.directions[d]), " on average. "];
  const explanation = explanations.find(({ attribute }) => attribute === k);
  if (!explanation) {
    const moved = attributes.side_effect[k] || attributes.salient[k] !== 0;
    const why = moved
      ? `This site has models only for the ${counted(explanations.length, "attribute")} listed below.`
      : `Models were fitted for the ${counted(explanations.length, "attribute")} listed below, which the direction moves more.`;
    return { says: [...subject, " was not tested."], because: [...mean, why] };
  }
  const by = isExplained(explanation) ? cause(explanation) : own[0]?.conditions[0].attribute;
  const test = `On ${counted(held_out, "walk")} kept back for a test, `;
  if (by === undefined)
    return {
      says: [...subject, " was not found to depend on how an image starts."],
      because: [...mean, test, "no model did surely better than guessing that average."],
    };
  const fits = modelsOf(explanation).flatMap((model) => (model.found ? model.r2 : []));
  return {
    says: [...subject, " varies with an image’s starting score for ", mention(study, by), "."],
    because: [
      ...mean,
      fits.length
        ? `${test}the best model accounts for ${percent(Math.max(...fits))} of the variance between walks.`
        : `${test}a rule held, though no model of the effect’s size did.`,
    ],
  };
}
