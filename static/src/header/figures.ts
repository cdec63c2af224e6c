import type { Direction } from "../data/bundle";
import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { FIGURES } from "../ui/figures";
import { attributeName, effectUnit, fixed, interval, trend, whole } from "../ui/words";

export function figures(study: Study, direction: Direction): HTMLElement[] {
  const { subject, summary } = direction;
  if (subject === null) return [];
  const name = attributeName(study, subject);
  const glosses = {
    target_effect: `mean effect on ${name}, in ${effectUnit(direction)}`,
    attributes_moved: `of ${whole(study.names.length)}; correlations alone would give ${fixed(summary.expected_moved, 1)}`,
    consistency: "how alike the walks’ effects are, up to 1",
    informativeness: `of walks have ${name} in their top three effects`,
  };
  return FIGURES.map(({ key, title, write }) =>
    el(
      "div.figure",
      {},
      el("h3", {}, title),
      el(
        "p",
        {},
        el(
          "strong",
          { class: key === "target_effect" && trend(summary[key].value) },
          write(summary[key].value),
        ),
        el(
          "span.interval",
          { title: "95% interval" },
          ` ${interval(summary[key].low, summary[key].high, write)}`,
        ),
      ),
      el("p.gloss", { title: glosses[key] }, glosses[key]),
    ),
  );
}
