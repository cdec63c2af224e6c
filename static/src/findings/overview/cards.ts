// Each direction as one walk, with what it does in a line.

import type { Context } from "../../state/context";
import { type Child, el } from "../../ui/dom";
import { frames } from "../../ui/frames";
import { percent, signed, stepName, walkName } from "../../ui/words";
import { go, toViews } from "../choices";
import { prose } from "../layout";
import { shortened } from "../lists";
import type { Overview } from "../records";
import { isNamedFor, mention, raises, STANDINGS, standing } from "../words";

const SHOWN = 12;

export function cards({ study, store }: Context, { samples }: Overview): Child[] {
  const sample = samples.find(Boolean);
  if (!sample) return [];
  const chosen = store.state.walk ?? 0;
  const walk = samples.every((each) => !each || chosen < each.walks) ? chosen : 0;
  const card = (d: number) => {
    const direction = study.directions[d];
    const { name, subject, summary, t } = direction;
    const { value } = summary.target_effect;
    const does =
      subject === null
        ? ["moves no attribute"]
        : [
            `${raises(value)} `,
            isNamedFor(study, d, subject) ? "its score" : mention(study, subject, value),
            summary.trending.value >= 0.5
              ? ` in ${percent(summary.trending.value)} of walks`
              : ` by ${signed(value)} on average, but steadily in only ${percent(summary.trending.value)} of walks`,
          ];
    return el(
      "button.sample",
      {
        type: "button",
        click: () => go(store, { ...toViews(d, null), order: "code", walk }),
        "data-sample": name,
      },
      el("span.strip", {}, ...frames(study, { direction, pictures: samples[d] }, walk, 3, "lazy")),
      el(
        "span.about",
        {},
        el("b.name", {}, name),
        direction.chance && el(`span.standing.${standing(direction)}`, {}, STANDINGS[standing(direction)]),
      ),
      el(
        "span.does",
        {},
        ...does,
        el("small", {}, ` · ${stepName(direction, 0)} to ${stepName(direction, t.length - 1)}`),
      ),
    );
  };
  return [
    shortened([...study.directions.keys()], SHOWN, "directions", (some) =>
      el("div.samples", {}, ...some.map(card)),
    ),
    prose(`${walkName(study, walk)}, moved both ways along each direction. Choose one to explore it.`),
  ];
}
