import type { Direction, Estimate } from "../data/bundle";
import type { Study } from "../data/study";
import { el } from "../ui/dom";
import { attributeName, effectUnit, fixed, percent, signed, trend, whole } from "../ui/words";

function figure(
  name: string,
  estimate: Estimate,
  write: (value: number) => string,
  gloss: string,
  colour = "",
) {
  return el(
    "div.figure",
    {},
    el("h3", {}, name),
    el(
      "p",
      {},
      el("strong", { class: colour }, write(estimate.value)),
      el(
        "span.interval",
        { title: "95% interval over walks" },
        ` ${write(estimate.low)} to ${write(estimate.high)}`,
      ),
    ),
    el("p.gloss", { title: gloss }, gloss),
  );
}

/** The summary figures. A weak direction can look distinct, so attributes moved always follows strength. */
export function figures(study: Study, direction: Direction): HTMLElement[] {
  const { subject, summary } = direction;
  if (subject === null) return [];
  const name = attributeName(study, subject);
  const strength = summary.target_effect;
  return [
    figure(
      "Strength",
      strength,
      signed,
      `mean effect on ${name}, in ${effectUnit(direction)}`,
      trend(strength.value),
    ),
    figure(
      "Attributes moved",
      summary.attributes_moved,
      (value) => fixed(value, 1),
      `of ${whole(study.names.length)}; correlations alone would give ${fixed(summary.expected_moved, 1)}`,
    ),
    figure("Consistency", summary.consistency, fixed, "how alike the walks’ effects are, up to 1"),
    figure(
      "Informativeness",
      summary.informativeness,
      percent,
      `of walks have ${name} in their top three effects`,
    ),
  ];
}
