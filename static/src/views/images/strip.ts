// The rows of the table of frames: a label, a cell for each step, and a last cell for the fit.

import type { Study } from "../../data/study";
import { hasPictures, scoresOf, series, type Walks } from "../../data/walks";
import { bySize, placeAmong } from "../../numbers";
import { type Child, el } from "../../ui/dom";
import { frames, whyNoPictures } from "../../ui/frames";
import { attributeName, digitsFor, fixed, measured, spaced, stepName, trend } from "../../ui/words";

/** The steps that get a column: those with pictures, so that the pictures are as large as they can be. */
export const stepsShown = ({ pictures, direction }: Walks) => pictures?.steps ?? [...direction.t.keys()];

/** The one of those that is nearest a position between steps. */
export const nearestStep = (walks: Walks, position: number) =>
  stepsShown(walks)[Math.round(placeAmong(stepsShown(walks), position))];

/** Whether a step is neither an end nor the middle, and so can go where there is little room. */
const isBetween = (i: number, count: number) => ![0, count >> 1, count - 1].includes(i);

const row = (kind: string, label: Child, cells: Child[], last: Child) =>
  el(
    `tr.${kind}`,
    {},
    el("th", { scope: "row" }, label),
    ...cells.map((cell, i) => el(isBetween(i, cells.length) ? "td.between" : "td", {}, cell)),
    el("td.last", {}, last),
  );

export function stepRow(walks: Walks): HTMLElement {
  const names = stepsShown(walks).map((step) => stepName(walks.direction, step));
  return row("steps", "step", names, `${walks.measure}, R²`);
}

export function frameRow(study: Study, walks: Walks, walk: number, label: Child, action: Child): HTMLElement {
  if (hasPictures(walks, walk)) return row("frames", label, frames(study, walks, walk), action);
  const element = row("frames", label, [el("span.empty", {}, whyNoPictures(walks))], action);
  element.children[1].setAttribute("colspan", String(stepsShown(walks).length));
  return element;
}

export function scoreRow(study: Study, walks: Walks, walk: number, k: number): HTMLElement {
  const scores = scoresOf(study, walks, k, walk);
  const digits = digitsFor(Math.max(...walks.ranges[k].map(Math.abs)));
  const at = k * study.walks.count + walk;
  const value = walks.values[at];
  return row(
    "scores",
    el("span", { title: attributeName(study, k) }, attributeName(study, k)),
    stepsShown(walks).map((step) => fixed(scores[step], digits)),
    el("span", {}, el(`b.${trend(value)}`, {}, measured(walks, value)), ` ${fixed(walks.r2[at])}`),
  );
}

export function distanceRows(study: Study, walks: Walks, walk: number): HTMLElement[] {
  const { distances } = walks;
  if (!distances) return [];
  return study.distances.map(({ name, typical }, p) => {
    const values = series(study, distances, p, walk);
    const cells = stepsShown(walks).map((step) => fixed(values[step], digitsFor(typical)));
    return row("scores.distance", el("span", {}, spaced(name)), cells, null);
  });
}

/** The attributes to list under a walk: the one in focus, the subject, then those that it changes most. */
export function attributesFor(study: Study, walks: Walks, walk: number, focus: number | null, most: number) {
  const largest = bySize(study.names.keys(), (k) => walks.effect[k * study.walks.count + walk]);
  const wanted = [focus, walks.direction.subject, ...largest].filter((k) => k !== null);
  return [...new Set(wanted)].slice(0, most);
}
