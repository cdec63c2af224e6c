import type { Study } from "../../data/study";
import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import { type Child, el } from "../../ui/dom";
import { firstFew } from "../../ui/text";
import { attributeName, counted, effectUnit, signed, whole } from "../../ui/words";
import { headline, prose } from "../layout";
import { loadAcross, loadOverview } from "../records";
import { directionMention, mention } from "../words";
import { browsedEffects } from "./effects";
import { likeness } from "./likeness";
import { type Scale, scalesOf } from "./scales";

const NAMED = 12;

function strongest(study: Study, { directions }: Scale): Child[] {
  const among = directions.length < study.directions.length ? " measured in σ" : "";
  const strength = (d: number) => study.directions[d].summary.target_effect.value;
  const [best] = bySize(directions, strength);
  const { subject } = study.directions[best];
  if (subject === null) return [`No direction${among} moves any attribute.`];
  return [
    directionMention(study, best),
    directions.length > 1
      ? ` is the strongest of ${whole(directions.length)} directions${among}: it moves `
      : " moves ",
    mention(study, subject, strength(best)),
    ` by ${signed(strength(best))} ${effectUnit(study.directions[best])}.`,
  ];
}

function againstChance({ directions }: Study): Child[] {
  const tested = directions.filter(({ chance }) => chance);
  const beaten = tested.filter(({ chance }) => chance?.beaten);
  const names = (some: typeof directions) =>
    firstFew(
      some,
      NAMED,
      ({ name }) => el("b", {}, name),
      ({ name }) => name,
    );
  const groups: [string, typeof directions][] = [
    ["Stronger than chance", beaten.filter(({ method }) => method !== "random")],
    ["No stronger than chance", tested.filter(({ chance }) => !chance?.beaten)],
    [
      "Random, but among the one in twenty that pass by luck",
      beaten.filter(({ method }) => method === "random"),
    ],
  ];
  return groups.flatMap(([words, some]) => (some.length ? [`${words}: `, ...names(some), ". "] : []));
}

function unreached(study: Study, attributes: number[]): Child[] {
  if (!attributes.length) return ["Every attribute is reached by some direction."];
  const name = (k: number) => attributeName(study, k);
  const share = `${whole(attributes.length)} of ${counted(study.names.length, "attribute")}`;
  return [
    `No direction reaches ${share}: `,
    ...firstFew(attributes, NAMED, (k) => el("b", {}, name(k)), name),
    ".",
  ];
}

/** Every direction at once, from the overview record alone. */
export async function mountOverview(host: HTMLElement, _tools: HTMLElement, context: Context) {
  const { study } = context;
  const overview = await loadOverview(study);
  const cells = await loadAcross(study, "effect", "low", "high", "r2", "cosines", "similarity");
  if (context.signal.aborted) return;
  const scales = scalesOf(study, cells.effect);
  const article = el(
    "article",
    {},
    headline(...strongest(study, scales[0])),
    prose(...againstChance(study), el("span.unreached", {}, ...unreached(study, overview.unreached))),
    browsedEffects(context, { overview, cells, scales }),
    study.directions.length > 1 && el("div.abreast", {}, ...likeness(context, cells)),
  );
  host.append(el("div.article", {}, article));
}
