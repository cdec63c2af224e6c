// What a slider can move: one of the study's directions or, with the live generator, one that the reader saved.

import type { Direction } from "../../data/bundle";
import type { Study } from "../../data/study";
import { memo } from "../../memo";
import { attributeName, trend } from "../../ui/words";
import type { Offset } from "../live/codes";
import { follow, recipeCodec, recipeOf } from "../recipe";
import { loadPool, type Move, type Pool, type Sliders } from "../records";
import { listSaved } from "../saved";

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
  /** For a reader's direction, what a link needs to make it again. */
  recipe?: string;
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

export interface Axes {
  /** A grid's in its order; otherwise the study's in theirs, and then those saved in this browser. */
  all: Axis[];
  /** A reader's direction that a link carries, or undefined if this site cannot use it. */
  carried(name: string, recipe: string): Axis | undefined;
}

/** The same name and recipe always give the same axis, so that its slider outlives a drag. */
function readersAxes(study: Study, pool: Pool): Axes["carried"] {
  const made = new Map<string, Axis>();
  return (name, text) => {
    const key = JSON.stringify([name, text]);
    if (made.has(key)) return made.get(key);
    const recipe = recipeCodec(pool).read(text, () => {});
    if (!recipe) return undefined;
    // A sorting needs the pool's points, which are megabytes, so it waits until its slider is moved.
    const direction = memo(async () => ("sorting" in recipe ? follow(study, pool, recipe) : recipe));
    made.set(key, {
      name,
      note: "from the Compass",
      extent: SAVED_EXTENT,
      notches: NOTCHES,
      unit: "σ",
      recipe: text,
      async offsets(_, t) {
        const found = await direction();
        return found ? [{ space: found.space, values: found.vector, times: t * found.sigma }] : [];
      },
    });
    return made.get(key);
  };
}

export async function loadAxes(study: Study, record: Sliders): Promise<Axes> {
  const positions = record.grid ? record.shown : [...study.directions.keys()];
  const all = positions.map((position) => ofStudy(study, record, position));
  if (record.grid || !study.compass) return { all, carried: () => undefined };
  const pool = await loadPool(study);
  const carried = readersAxes(study, pool);
  const saved = listSaved(pool).flatMap((each) => {
    const recipe = recipeOf(pool, each);
    return (recipe && carried(`${each.name} (yours)`, recipeCodec(pool).write(recipe))) ?? [];
  });
  return { all: [...all, ...saved], carried };
}
