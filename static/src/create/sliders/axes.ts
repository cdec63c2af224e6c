// What a slider can move: one of the study's directions or, with the live generator, one that the reader saved.

import type { Direction } from "../../data/bundle";
import type { Study } from "../../data/study";
import { attributeName, trend } from "../../ui/words";
import type { Offset } from "../live/codes";
import { loadPoints, vectorOf } from "../points";
import { levelIn, loadPool, type Move, type Sliders } from "../records";
import { listSaved, obstacle, type Vector } from "../saved";

/** A live slider has this many positions each way, which is finer than its pixels. */
const NOTCHES = 200;
const SAVED_EXTENT = 3;

export interface Axis {
  name: string;
  note: string;
  extent: number;
  /** The slider's positions on each side of 0. */
  notches: number;
  unit: string;
  /** What step t adds to a code. */
  offsets(code: number, t: number): Promise<Offset[]>;
}

/** Between the two of a move's evenly spaced steps that enclose `share`, which runs from −1 to 1. */
async function interpolated(study: Study, { space, rows, offsets }: Move, code: number, share: number) {
  const all = await study.column(offsets);
  const [codes, knots, height, width] = offsets.shape;
  const place = ((share + 1) / 2) * (knots - 1);
  const before = Math.min(Math.floor(place), knots - 2);
  return [before, before + 1].map((knot): Offset => {
    const start = ((code % codes) * knots + knot) * height * width;
    return {
      space,
      rows,
      values: all.subarray(start, start + height * width),
      times: 1 - Math.abs(place - knot),
    };
  });
}

function note(study: Study, { subject, summary }: Direction): string {
  if (subject === null) return "";
  const more = trend(summary.target_effect.value) === "falling" ? "less" : "more";
  return `${more} ${attributeName(study, subject)} →`;
}

function ofStudy(study: Study, { moves, grid }: Sliders, position: number): Axis {
  const direction = study.directions[position];
  const extent = Math.max(...direction.t);
  return {
    name: direction.name,
    note: note(study, direction),
    extent,
    notches: grid ? (grid.steps - 1) / 2 : NOTCHES,
    unit: direction.unit === "sigma" ? "σ" : "",
    offsets: async (code, t) => (moves ? interpolated(study, moves[position], code, t / extent) : []),
  };
}

const ofReader = (name: string, { space, vector, sigma }: Vector): Axis => ({
  name: `${name} (yours)`,
  note: "from the Compass",
  extent: SAVED_EXTENT,
  notches: NOTCHES,
  unit: "σ",
  offsets: async (_, t) => [{ space, values: vector, times: t * sigma }],
});

async function readersAxes(study: Study): Promise<Axis[]> {
  const pool = await loadPool(study);
  const axes: Axis[] = [];
  for (const saved of listSaved(pool)) {
    const level = levelIn(pool, saved.space);
    if (!level || obstacle(pool, saved)) continue;
    // Only weights need the pool's points, which are megabytes.
    const found = "vector" in saved ? saved : vectorOf(pool, await loadPoints(study, level), saved);
    if (found) axes.push(ofReader(saved.name, found));
  }
  return axes;
}

/** A grid's axes in its order; otherwise the study's in theirs, and then the reader's. */
export async function loadAxes(study: Study, record: Sliders): Promise<Axis[]> {
  if (record.grid) return record.shown.map((position) => ofStudy(study, record, position));
  const saved = study.compass ? await readersAxes(study) : [];
  return [...study.directions.map((_, position) => ofStudy(study, record, position)), ...saved];
}
