import { isZeroShot, type Study } from "../../data/study";
import type { Walks } from "../../data/walks";
import type { Context } from "../../state/context";
import type { State } from "../../state/state";
import { attributeHandle } from "../../ui/attribute";
import { el } from "../../ui/dom";
import {
  attributeName,
  fixed,
  interval,
  matches,
  meanValue,
  measured,
  percent,
  quoted,
  SHAPES,
  signed,
  trend,
} from "../../ui/words";

/** The attributes that match the search, in the chosen order. */
export function listAttributes(study: Study, walks: Walks, sort: State["sort"], find: string): number[] {
  const { r2, effect } = walks.attributes;
  const compare = {
    r2: (a: number, b: number) => r2[b] - r2[a],
    effect: (a: number, b: number) => Math.abs(effect[b]) - Math.abs(effect[a]),
    name: (a: number, b: number) => study.names[a].localeCompare(study.names[b], "en", { numeric: true }),
  };
  return [...study.names.keys()].filter((k) => matches(study.names[k], find)).sort(compare[sort]);
}

/** What is known of one attribute along a direction, a line for each thing. */
export function describe(study: Study, { attributes, ranges, direction }: Walks, k: number): string[] {
  const { effect, low, high, rising, falling, shape, expected } = attributes;
  return [
    isZeroShot(study, k) && `Zero-shot: ${quoted(study.attributes[k].prompts)}`,
    `Mean effect ${signed(effect[k])} (${interval(low[k], high[k])})`,
    direction.subject !== null &&
      Number.isFinite(expected[k]) &&
      k !== direction.subject &&
      `Its correlation with ${attributeName(study, direction.subject)} in the population predicts ${signed(expected[k])}. See Bias.`,
    `Rises in ${percent(rising[k])} of walks, falls in ${percent(falling[k])}`,
    shape[k] !== "straight" && `Its response ${SHAPES[shape[k]]}, which a slope hides. See Curves.`,
    `Scores from ${fixed(ranges[k][0])} to ${fixed(ranges[k][1])}`,
  ].filter((line) => typeof line === "string");
}

export interface Row {
  attribute: number;
  element: HTMLButtonElement;
  /** Where the number of selected walks goes. */
  count: HTMLElement;
}

export function makeRow({ study, store }: Context, walks: Walks, k: number): Row {
  const { r2, salient, shape } = walks.attributes;
  const mean = meanValue(study, walks, k);
  const bent = shape[k] !== "straight" && el("span.bent", {}, ` · ${shape[k]}`);
  const count = el("span.count");
  const element = el(
    "button.row",
    {
      ...attributeHandle(store, k),
      title: describe(study, walks, k).join("\n"),
      "data-attribute": study.names[k],
      tabindex: -1,
    },
    el("span.name", {}, attributeName(study, k)),
    el("span.fit", {}, `R² ${fixed(r2[k])}`, bent, count, isZeroShot(study, k) && " · zero-shot"),
    el(`span.mean.${trend(salient[k])}`, {}, measured(walks, mean)),
  );
  return { attribute: k, element, count };
}

/** Makes the rows one tab stop, within which the arrow keys move. */
export function moveFocus(event: KeyboardEvent): void {
  const row = event.target as HTMLElement;
  const next = {
    ArrowDown: row.nextElementSibling,
    ArrowUp: row.previousElementSibling,
    Home: row.parentElement?.firstElementChild,
    End: row.parentElement?.lastElementChild,
  }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  row.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}
