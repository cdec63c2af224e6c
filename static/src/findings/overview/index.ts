import type { Study } from "../../data/study";
import { type Child, el } from "../../ui/dom";
import { attributeName, counted, effectUnit, fixed, listed, signed, whole } from "../../ui/words";
import type { Context } from "../../views/view";
import { headline, prose } from "../article";
import { loadAcross, loadOverview, type Overview } from "../records";
import { bySize, directionMention, mention } from "../words";
import { effectsTable } from "./effects";
import { likeness } from "./likeness";

const NAMED = 12;

function strongest(study: Study, { baseline }: Overview): Child[] {
  const strength = (d: number) => study.directions[d].summary.target_effect.value;
  const [best] = bySize(study.directions.keys(), strength);
  const { subject } = study.directions[best];
  if (subject === null) return ["No direction moves any attribute."];
  const luckiest = baseline && Math.max(...baseline.summary.target_effect.map(Math.abs));
  return [
    directionMention(study, best),
    study.directions.length > 1
      ? ` is the strongest of ${whole(study.directions.length)} directions: it moves `
      : " moves ",
    mention(study, subject, strength(best)),
    ` by ${signed(strength(best))} ${effectUnit(study.directions[best])}.`,
    baseline && ` The best of ${whole(baseline.count)} random ones manages ${fixed(luckiest)}.`,
  ];
}

function unreached(study: Study, attributes: number[]): Child[] {
  if (!attributes.length) return ["Every attribute is salient in some direction."];
  const names: Child[] = attributes.slice(0, NAMED).map((k) => el("b", {}, attributeName(study, k)));
  const rest = attributes.slice(NAMED).map((k) => attributeName(study, k));
  if (rest.length) names.push(el("abbr", { title: rest.join(", ") }, `${rest.length} more`));
  const share = `${whole(attributes.length)} of ${counted(study.names.length, "attribute")}`;
  return [`No direction reaches ${share}: `, ...listed(names), "."];
}

/** Every direction at once, from the overview record alone. */
export async function mountOverview(host: HTMLElement, _tools: HTMLElement, context: Context) {
  const { study } = context;
  const overview = await loadOverview(study);
  const cells = await loadAcross(study, "effect", "low", "high", "r2", "cosines", "similarity");
  if (context.signal.aborted) return;
  const article = el(
    "article",
    {},
    headline(...strongest(study, overview)),
    prose(el("span.unreached", {}, ...unreached(study, overview.unreached))),
    effectsTable(context, overview, cells),
    study.directions.length > 1 && el("div.abreast", {}, ...likeness(context, cells)),
  );
  host.append(el("div.article", {}, article));
}
