// The photos record, as docs/photos.md describes it.

import type { Pictures } from "../data/bundle";

declare module "../data/bundle" {
  interface Index {
    photos?: string;
  }
}

/** The 5th, 25th, 50th, 75th and 95th percentiles. */
export type Spread = [number, number, number, number, number];

export interface Inversion {
  name: string;
  origin: string;
  loss: Spread;
  pixels: Spread;
  outliers: number;
}

export interface Result extends Record<"precision" | "recall" | "f1" | "p", number> {
  chance: boolean;
}

export interface Dimension extends Record<"high" | "low" | "blanks" | "held_out" | "held_out_areas", number> {
  direction: number;
  column: string;
  orthogonal: boolean;
  flipped: boolean;
  /** Whether so little is held out that no result could beat chance. */
  too_few: boolean;
  /** The position of the inversion that gave the direction. */
  inversion: number;
  /** One for each inversion. */
  results: Result[];
}

export interface Counts
  extends Record<"read" | "unreadable" | "copies" | "kept" | "unmatched_rows" | "duplicate_rows", number> {
  matched: number | null;
  areas: number | null;
}

export interface Photos {
  synthetic: boolean;
  walked: boolean;
  features: string | null;
  counts: Counts;
  curation: { keep: number; drop: number; accuracy: number | null } | null;
  baseline: number;
  inversions: Inversion[];
  dimensions: Dimension[];
  shown: { pictures: Pictures; loss: number[][] } | null;
}

/** The test of the codes that gave the direction. */
export const ownResult = ({ results, inversion }: Dimension) => results[inversion];
