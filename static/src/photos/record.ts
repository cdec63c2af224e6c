// The photos record, as docs/formats.md describes it. I counts inversions.

import { floats, PICTURES } from "../data/bundle";
import {
  alike,
  boolean,
  type Checked,
  count,
  fields,
  list,
  nullable,
  number,
  position,
  string,
} from "../data/checks";
import { loadRecord } from "../data/records";
import type { Study } from "../data/study";

/** The 5th, 25th, 50th, 75th and 95th percentiles. */
const SPREAD = list(number, 5);

const DIMENSION = fields({
  direction: position("D"),
  ...alike(count, "high", "low", "blanks", "held_out", "held_out_areas"),
  ...alike(boolean, "orthogonal", "flipped"),
  /** Whether so little is held out that no result could beat chance. */
  too_few: boolean,
  /** The inversion that gave the direction. */
  inversion: position("I"),
  results: list(fields({ ...alike(number, "precision", "recall", "f1"), chance: boolean }), "I"),
});

const PHOTOS = fields({
  ...alike(boolean, "synthetic", "walked"),
  features: nullable(string),
  counts: fields({
    ...alike(count, "read", "unreadable", "copies", "kept", "unmatched_rows", "duplicate_rows"),
    ...alike(nullable(count), "matched", "areas"),
  }),
  curation: nullable(fields({ keep: count, drop: count, accuracy: nullable(number) })),
  baseline: number,
  inversions: list(
    fields({ name: string, origin: string, loss: SPREAD, pixels: SPREAD, outliers: count }),
    "I",
  ),
  dimensions: list(DIMENSION),
  shown: nullable(fields({ pictures: PICTURES, loss: list(list(number, "I")) })),
});

const RESPONSES = fields({ columns: fields({ overall_response: floats("N") }) });

export type Spread = Checked<typeof SPREAD>;
export type Dimension = Checked<typeof DIMENSION>;
export type Photos = Checked<typeof PHOTOS>;

export const loadPhotos = (study: Study) => study.record(study.photos ?? "", PHOTOS);

/** The test of the codes that gave the direction. */
export const ownResult = ({ results, inversion }: Dimension) => results[inversion];

/** [N] How far each code moves along the study's directions, as a share of the mean. */
export async function loadResponses(study: Study): Promise<Float32Array> {
  // Not `study.record`, which would keep it for the pages that check the rest of it.
  const { columns } = await loadRecord(study.overview, RESPONSES, { N: study.walks.count });
  return study.column(columns.overall_response);
}
