import type { Context } from "../../state/context";
import type { State } from "../../state/state";
import { type Child, el } from "../../ui/dom";
import { attributeName, counted, effectUnit } from "../../ui/words";
import { choice } from "../choices";
import { directionHeading, headline, live, mountArticle, prose } from "../layout";
import { openingOn } from "../lens";
import { type Explanation, loadAcross, loadFindings, loadOverview } from "../records";
import { directionMention } from "../words";
import { modelSections } from "./models";
import { ruleList, ruleWords } from "./rules";

/** How many of the study's rules head the page. The others are listed under their direction and attribute. */
const HEADING = 4;

const isExplained = ({ linear, additive, tree }: Explanation) =>
  [linear, additive, additive.interaction, tree].some((model) => model?.found);

async function attributeChips({ study, store }: Context, direction: number): Promise<Child[]> {
  const { explanations } = await loadFindings(study, direction);
  const chips = explanations.map((each) =>
    el(
      "button",
      {
        ...choice(store, { held: each.attribute }),
        class: !isExplained(each) && "unexplained",
      },
      attributeName(study, each.attribute),
    ),
  );
  return [chips.length > 0 && el("div.chips.attributes", {}, "Its effect on", ...chips)];
}

async function explanation(
  context: Context,
  { direction, held }: State,
  heading: unknown[],
): Promise<Child[]> {
  const { study } = context;
  const [{ explanations, held_out }, { rules }, { thirds }] = await Promise.all([
    loadFindings(study, direction),
    loadOverview(study),
    loadAcross(study, "thirds"),
  ]);
  if (!held_out) return [];
  const found = explanations.find(({ attribute }) => attribute === held);
  if (!found)
    return [
      prose(
        `This direction hardly moves ${attributeName(study, held ?? 0)}, or moves others more, so no model was fitted.`,
      ),
    ];
  const own = rules.filter((rule) => rule.direction === direction && rule.attribute === held);
  return [
    ruleList(
      context,
      own.filter((rule) => !heading.includes(rule)),
    ),
    ...modelSections(context, found, thirds, effectUnit(study.directions[direction])),
  ];
}

/** Why one walk's effect differs from another's, from how they start. */
export async function mountExplain(host: HTMLElement, tools: HTMLElement, site: Context) {
  const { study } = site;
  const { rules } = await loadOverview(study);
  const { direction } = site.store.state;
  const { held_out, explanations } = await loadFindings(study, direction);
  const modelled = explanations.filter(isExplained).map(({ attribute }) => ({ direction, attribute }));
  const context = openingOn(site, [...rules, ...modelled]);
  const heading = rules.slice(0, HEADING);
  const none = held_out
    ? "No rule was found for which walks trend and which do not."
    : `${counted(study.walks.count, "walk")} ${study.walks.count === 1 ? "is" : "are"} too few to explain.`;
  mountArticle(host, tools, context, [
    rules.length
      ? headline(
          "Along ",
          directionMention(study, rules[0].direction),
          ", ",
          ...ruleWords(study, rules[0]),
          ".",
        )
      : headline(none),
    prose(
      "Small models predict a walk’s effect from its starting attributes, the scores of its unedited code. ",
      held_out
        ? `Every figure comes from ${counted(held_out, "walk")} that they were not fitted on; a click selects among all walks.`
        : "They need enough walks to fit on some and be tested on others: raise the study’s count of walks.",
    ),
    ruleList(context, heading),
    directionHeading(context),
    live(
      context,
      (state) => [state.direction],
      (state) => attributeChips(context, state.direction),
    ),
    live(
      context,
      (state) => [state.direction, state.held],
      (state) => explanation(context, state, heading),
    ),
  ]);
}
