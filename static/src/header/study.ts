import type { Study } from "../data/study";
import { facts, table } from "../ui/controls";
import { type Child, el } from "../ui/dom";
import { attributeName, counted, fixed, percent, quoted, spaced, whole } from "../ui/words";

const ROLES = { both: "trains and judges", judge: "judges only", train: "trains only" };

function filterText({ rules, dropped }: NonNullable<Study["filter"]>): string {
  const bounds = rules.map(({ attribute, min, max }) =>
    [min !== null && `${min} ≤`, spaced(attribute), max !== null && `≤ ${max}`].filter(Boolean).join(" "),
  );
  return `Keeps codes with ${bounds.join(" and ")}; ${percent(dropped)} were dropped`;
}

const section = (title: string, head: string[], rows: Child[][]) =>
  rows.length ? [el("h3", {}, title), table(head, rows)] : [];

export function aboutStudy(study: Study): Child[] {
  const { generator, walks, scorers } = study;
  return [
    el("h2", {}, study.title),
    study.description && el("p", {}, study.description),
    facts([
      [
        "Generator",
        generator.architecture + (generator.width ? `, ${generator.width} × ${generator.height} px` : ""),
      ],
      ["Truncation", !study.supplied && String(generator.truncation)],
      [
        "Walks",
        `${counted(walks.count, "code")} of ${walks.steps} steps, the same codes for every direction`,
      ],
      ["Population", `${whole(study.population.count)} ${study.supplied ? "" : "other "}codes`],
      [
        "Projected features",
        !study.supplied && (generator.feature_layer ? `Layer ${generator.feature_layer}` : "Pixels"),
      ],
      ["Filter", study.filter && filterText(study.filter)],
    ]),
    ...section(
      "Scorers",
      ["Name", "Kind", "Role"],
      scorers.map(({ name, kind, role, model }) => [
        name,
        model ? `${kind}, ${model}` : kind,
        kind === "distance" ? "compares each frame with its walk’s centre" : ROLES[role],
      ]),
    ),
    el("p.aside", {}, "A score is a scorer’s opinion of an image, and carries that scorer’s biases."),
    ...section(
      "Agreement between scorers, over the population",
      ["Attribute", "Scorers", "Pearson", "Spearman"],
      study.agreement.map((row) => [
        spaced(row.attribute),
        row.scorers.map((scorer) => scorers[scorer].name).join(" and "),
        fixed(row.pearson),
        fixed(row.spearman),
      ]),
    ),
    ...section(
      "Zero-shot prompts",
      ["Attribute", "Prompts"],
      study.attributes.flatMap(({ prompts }, k) =>
        prompts.length ? [[attributeName(study, k), quoted(prompts)]] : [],
      ),
    ),
  ];
}
