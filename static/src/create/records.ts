// The records of these pages, as docs/formats.md describes them. I counts images, and E a space's dimensions.

import { column, floats, PICTURES } from "../data/bundle";
import {
  alike,
  type Checked,
  count,
  fields,
  keyed,
  list,
  nullable,
  optional,
  position,
  positive,
  scoped,
  string,
  where,
} from "../data/checks";
import type { Study } from "../data/study";

const ONE_EACH = where(PICTURES, ({ walks }, { I }) => walks === I);

const GALLERY = {
  ids: list(count, "I"),
  walked: where(count, (walked, { N }) => walked <= N),
  classes: list(string, "C"),
  labels: nullable(list(position("C"), "I")),
  pictures: ONE_EACH,
  latents: nullable(fields({ space: string, points: floats("I", null, null) })),
};

const LEVEL = scoped(fields({ space: string, bytes: column("uint8", "I", "E"), steps: floats("E") }));

const POOL = fields({
  ...GALLERY,
  generator: string,
  scores: column("uint8", "I", "K"),
  levels: fields({ scene: LEVEL, detail: optional(LEVEL) }),
});

/** Its offsets are [I or 1, steps, rows, E]. */
const MOVE = fields({ space: string, rows: nullable(list(count)), offsets: floats(null, null, null, null) });

const SLIDERS = where(
  fields({
    ...GALLERY,
    shown: list(position("D")),
    moves: nullable(list(MOVE, "D")),
    grid: nullable(fields({ steps: positive, pictures: ONE_EACH })),
  }),
  ({ shown, moves, grid }) =>
    grid ? grid.pictures.steps.length === grid.steps ** shown.length : moves !== null,
);

const LIVE = where(
  fields({
    size: positive,
    parts: keyed(fields(alike(count, "start", "rows", "size"))),
    ...alike(column("uint8", null), "worker", "wasm", "model"),
  }),
  ({ size, parts }) => size === Object.values(parts).reduce((sum, part) => sum + part.rows * part.size, 0),
);

export type Pool = Checked<typeof POOL>;
export type Gallery = Pick<Pool, keyof typeof GALLERY>;
export type Level = Checked<typeof LEVEL>;
export type LevelName = keyof Pool["levels"];
export type Move = Checked<typeof MOVE>;
export type Sliders = Checked<typeof SLIDERS>;
export type Live = Checked<typeof LIVE>;

export const loadPool = (study: Study) => study.record(study.compass ?? "", POOL);
export const loadSliders = (study: Study) => study.record(study.sliders ?? "", SLIDERS);
export const loadLive = (study: Study) => study.record(study.live ?? "", LIVE);

/** The level whose directions lie in `space`. */
export const levelIn = ({ levels }: Pool, space: unknown) =>
  [levels.scene, levels.detail].find((level) => level && level.space === space);
