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

const OPEN = fields({ space: string, bytes: column("uint8", "I", "E"), steps: floats("E") });
/** Its coordinates keep the images' distances, and nothing else of the space. */
const CONCEALED = fields({ space: string, coordinates: column("uint16", "I", "E"), steps: floats("E") });
const LEVEL = scoped((value, sizes, path) =>
  ("coordinates" in fields({})(value, sizes, path) ? CONCEALED : OPEN)(value, sizes, path),
);

const POOL = fields({
  ...GALLERY,
  generator: string,
  fingerprints: optional(list(string)),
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

export type Compass = Checked<typeof POOL>;
export type Pool = Compass & {
  truncation: number | null;
  /** How many of the first images have codes from files or photos, so that their ids are not seeds. */
  unseeded: number;
};
export type Gallery = Pick<Pool, keyof typeof GALLERY>;
export type Level = Checked<typeof LEVEL>;
export type LevelName = keyof Pool["levels"];
export type Move = Checked<typeof MOVE>;
export type Sliders = Checked<typeof SLIDERS>;
export type Live = Checked<typeof LIVE>;

export async function loadPool(study: Study): Promise<Pool> {
  const record = await study.record(study.compass ?? "", POOL);
  const unseeded = study.walks.source === "seeds" ? 0 : record.walked;
  return { ...record, truncation: study.generator.truncation, unseeded };
}

export const loadSliders = (study: Study) => study.record(study.sliders ?? "", SLIDERS);
export const loadLive = (study: Study) => study.record(study.live ?? "", LIVE);

/** The level whose directions lie in `space`. */
export const levelIn = ({ levels }: Pool, space: unknown) =>
  [levels.scene, levels.detail].find((level) => level && level.space === space);

export const levelNameOf = ({ levels }: Pool, space: string): LevelName =>
  space === levels.scene.space ? "scene" : "detail";
