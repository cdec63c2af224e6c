import { provenance } from "../../header/details";
import { picker } from "../../header/picker";
import { mountToolbar } from "../../header/toolbar";
import { el } from "../../ui/dom";
import { fixed } from "../../ui/words";
import type { Context } from "../../views/view";
import { headline, live } from "../article";
import { markChoices } from "../choices";
import { loadAcross, loadOverview } from "../records";
import { differenceChart, largestDifference } from "./differences";
import { matchedSection } from "./matched";
import { makeSides } from "./pair";
import { repeatsSection } from "./repeats";
import { mountPair } from "./views";

function sideHeading(side: Context, place: string): HTMLElement {
  const about = live(
    side,
    (state) => [state.direction],
    (state) => {
      const direction = side.study.directions[state.direction];
      return [
        provenance(direction),
        Number.isFinite(direction.stride) && ` · stride ${fixed(direction.stride)}`,
      ];
    },
  );
  return el("div.title", { "data-side": place }, picker(side), about);
}

/** Two directions on the same codes and scales. */
export async function mountCompare(host: HTMLElement, tools: HTMLElement, context: Context) {
  const { study } = context;
  const overview = await loadOverview(study);
  const { effect } = await loadAcross(study, "effect");
  if (context.signal.aborted) return;
  const pair = makeSides(context);
  const { sides, directions } = pair;
  const differences = el(
    "section.panel.differences",
    { "aria-label": "Paired differences" },
    el(
      "header",
      {},
      el("h3", {}, "Paired differences"),
      el("p.caption", {}, "With 95% intervals. Point to highlight, click to hold."),
    ),
    el(
      "div.body",
      {},
      live(context, directions, () => differenceChart(context, directions())),
    ),
  );
  const top = el(
    "div.pair",
    {},
    el(
      "header",
      {},
      sideHeading(sides[0], "left"),
      sideHeading(sides[1], "right"),
      headline(live(context, directions, () => largestDifference(study, directions()))),
    ),
  );
  const rest = el(
    "article",
    {},
    matchedSection(context, pair, overview.matched),
    overview.groups.length > 0 && repeatsSection(context, overview.groups, effect),
  );
  host.append(top, el("div.article", {}, rest));
  mountToolbar(tools, context);
  mountPair(top, context, pair, differences);
  markChoices(differences, context);
}
