import type { Context } from "../../state/context";
import type { State } from "../../state/state";
import { link } from "../../ui/controls";
import { el } from "../../ui/dom";
import { section } from "../../ui/text";
import { directionHeading, headline, live, mountArticle, prose } from "../layout";
import { openingOn } from "../lens";
import { loadAcross, loadOverview } from "../records";
import { largestSideEffects, sideEffectCharts } from "./side-effects";
import { addedChart, correlationChart, verdict } from "./sources";
import { splitSection } from "./splits";

/** What every direction changes beside its subject, and then where one direction's side effects come from. */
export async function mountBias(host: HTMLElement, tools: HTMLElement, site: Context) {
  const { study } = site;
  const all = (await loadOverview(study)).side_effects;
  const figures = await loadAcross(study, "effect", "low", "high", "expected");
  const context = openingOn(site, all);
  const direction = (state: State) => [state.direction];
  const heading = directionHeading(context);
  mountArticle(host, tools, context, [
    headline(...largestSideEffects(study, all, figures)),
    el(
      "p.prose.caution",
      {},
      "Scores are a classifier’s opinion, and carry its bias. A side effect may lie in the generator, in the classifier or in both, so check it in the images.",
    ),
    prose(
      `A side effect is a mean effect of at least ${study.thresholds.effect} on an attribute other than the subject, whose corrected interval excludes zero.`,
      all.some(({ direction, attribute }) => !Number.isNaN(figures.expected(direction, attribute))) &&
        " The tick on a bar is what the population predicts from the subject’s change: a bar that ends at its tick was learned by the generator, and the rest is added by the direction.",
    ),
    el(
      "div",
      {},
      ...sideEffectCharts(context, all, figures),
      all.length > 0 &&
        el(
          "div.verdict",
          {},
          live(
            context,
            (state) => [state.direction, state.held],
            (state) => verdict(study, state),
          ),
          link("More below", () => heading.scrollIntoView()),
        ),
    ),
    heading,
    section(
      "Learned, or added?",
      live(context, direction, (state) => addedChart(context, state.direction)),
    ),
    splitSection(context),
    section(
      "Effects that go together",
      live(context, direction, (state) => correlationChart(context, state.direction)),
    ),
  ]);
}
