import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import { button } from "../../ui/controls";
import { el } from "../../ui/dom";
import { section } from "../../ui/text";
import { attributeName, counted, effectUnit, fixed } from "../../ui/words";
import { barChart } from "../charts/bars";
import { go, toViews } from "../choices";
import { prose } from "../layout";
import type { Cells, Overview } from "../records";
import { directionName } from "../words";

const SHOWN = 8;

/** How much a method differs from itself when only its seed changes. */
export function repeatsSection({ study, store }: Context, groups: Overview["groups"], effects: Cells) {
  const figure = ({ name, directions, effect, sd }: Overview["groups"][number]) => {
    const bars = bySize(effect.keys(), (k) => Math.abs(effect[k]) + sd[k])
      .slice(0, SHOWN)
      .map((k) => ({
        label: attributeName(study, k),
        value: effect[k],
        figures: [fixed(sd[k])],
        ticks: directions.map((d) => effects(d, k)),
        handle: { type: "button", click: () => go(store, toViews(directions[0], k, effect[k])) },
      }));
    const members = directions.map((direction) =>
      button(directionName(study, direction), () => go(store, { page: null, direction })),
    );
    return el(
      "figure",
      {},
      el("figcaption", {}, el("b", {}, name), ` ${counted(directions.length, "repeat")}`),
      barChart(bars, `mean effect (${effectUnit(study.directions[directions[0]])})`, { head: ["s.d."] }),
      el("div.chips", {}, ...members),
    );
  };
  return section(
    "Repeats of a method",
    prose(
      "Bars are means over the repeats, and each tick is one repeat. A difference between two methods that is no larger than this spread may be the luck of a seed.",
    ),
    el("div.multiples.broad", {}, ...groups.map(figure)),
  );
}
