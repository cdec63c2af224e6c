// The finding, and how the photos came to it.

import type { Detail } from "../data/bundle";
import type { Study } from "../data/study";
import { bySize } from "../numbers";
import { type Child, el } from "../ui/dom";
import { section } from "../ui/text";
import { attributeName, counted, inWords, percent, signed, trend, whole } from "../ui/words";
import { paragraph } from "./parts";
import { ownResult, type Photos } from "./record";

const MOST_CORRELATES = 3;

export function opening(study: Study, { dimensions, counts, synthetic }: Photos): Child[] {
  const names = (chance: boolean) =>
    dimensions
      .filter((each) => ownResult(each).chance === chance)
      .map((each) => study.directions[each.direction].name);
  const [seen, unseen] = [names(false), names(true)];
  const finding = [
    seen.length > 0 && `${inWords(seen)} can be told from a photo.`,
    unseen.length > 0 && `${inWords(unseen)} ${unseen.length > 1 ? "do" : "does"} no better than chance.`,
  ].filter(Boolean);
  const areas = counts.areas === null ? "" : ` of ${counted(counts.areas, "area")}`;
  return [
    synthetic && el("p.synthetic", {}, "Synthetic data: the photos and the indices are made up."),
    el("h2", {}, finding.join(" ") || `${counted(counts.kept, "photo")}, as the generator draws them`),
    el(
      "p.lede",
      {},
      `For each of ${counted(counts.kept, "photo")}${areas}, inversion found the code that draws it most nearly. `,
      dimensions.length > 0 &&
        "A linear SVM then separated the codes of photos that are high in a column of outside data from those that are low. Walking across its boundary shows what goes with the column, not what causes it.",
    ),
  ];
}

/** The attributes that a direction changes most, among those that it clearly changes. */
export function correlates(study: Study, { attributes: { effect, salient } }: Detail): Child[] {
  return bySize(effect.keys(), (k) => effect[k])
    .filter((k) => salient[k])
    .slice(0, MOST_CORRELATES)
    .map((k) =>
      el(
        "span.correlate",
        {},
        `${attributeName(study, k)} `,
        el(`span.${trend(effect[k])}`, {}, signed(effect[k])),
      ),
    );
}

export function provenance(
  study: Study,
  { counts, curation, dimensions, shown, walked }: Photos,
): HTMLElement {
  const said = (count: number, noun: string, what: string) => count > 0 && `${counted(count, noun)} ${what} `;
  const accuracy = curation?.accuracy ?? null;
  const blanks = dimensions
    .filter((each) => each.blanks)
    .map((each) => `${whole(each.blanks)} for ${study.directions[each.direction].name}`);
  return section(
    "The photos and the table",
    paragraph(
      `The folder gave ${counted(counts.read, "photo")}. `,
      said(counts.unreadable, "file", "could not be read."),
      said(counts.copies, "file", "repeated another exactly."),
      curation &&
        `A logistic regression, trained on ${counted(curation.keep, "example")} to keep and ${whole(curation.drop)} to drop, kept ${whole(counts.kept)}`,
      curation &&
        (accuracy === null
          ? ". "
          : `; its cross-validated accuracy on the examples is ${percent(accuracy)}. `),
      counts.matched !== null && `The table has a row for ${counted(counts.matched, "photo")}. `,
      said(counts.unmatched_rows, "row", "matched no photo."),
      said(counts.duplicate_rows, "duplicate row", "had to be merged or left out."),
      blanks.length > 0 && `Photos with a blank value are left out: ${inWords(blanks)}.`,
    ),
    paragraph(
      "This site holds no photo’s file name or EXIF data, and no row of the table. ",
      shown ? "Its only photos are those above. " : "It holds no photo. ",
      walked && "Its walks start from reconstructions of the photos.",
    ),
  );
}
