// The figures that sum a direction up, in the order in which they are always given. A weak direction can look
// distinct, so attributes moved follows strength.

import type { Estimate } from "../data/bundle";
import type { Study } from "../data/study";
import { fixed, interval, percent, signed } from "./words";

export const FIGURES = [
  { key: "target_effect", title: "Strength", write: (value: number) => signed(value) },
  { key: "attributes_moved", title: "Attributes moved", write: (value: number) => fixed(value, 1) },
  { key: "consistency", title: "Consistency", write: (value: number) => fixed(value) },
  { key: "informativeness", title: "Informativeness", write: percent },
] as const;

export type Figure = (typeof FIGURES)[number];

/** A single walk has no spread, whatever resampling it gives. */
export const hasIntervals = (study: Study) => study.walks.count > 1;

export const intervalOf = (study: Study, { low, high }: Estimate, write: Figure["write"]) =>
  hasIntervals(study) ? interval(low, high, write) : "no interval";
