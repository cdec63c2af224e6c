// A direction as the Compass holds it: calibrated from a sorting or opened from a saved one, and set against the pool.

import type { Study } from "../../data/study";
import type { Level } from "../records";
import type { Saved, Vector } from "../saved";
import type { Sorting } from "./state";
import { separate } from "./svm";

/** The pool at one level: entry d of image n is bytes[n, d] × steps[d], from some origin. */
export interface Points {
  space: string;
  bytes: Uint8Array;
  steps: Float32Array;
}

export interface Bearing extends Vector {
  /** [N] Each image's place along the direction. */
  along: Float64Array;
  /** Where the left side meets the right; unknown for a saved direction. */
  boundary: number | null;
}

export async function loadPoints(study: Study, { space, ...level }: Level): Promise<Points> {
  const [bytes, steps] = await Promise.all([
    study.column<Uint8Array>(level.bytes),
    study.column(level.steps),
  ]);
  return { space, bytes, steps };
}

function point({ bytes, steps }: Points, image: number): Float32Array {
  const row = new Float32Array(steps.length);
  for (let i = 0; i < row.length; i++) row[i] = steps[i] * bytes[image * row.length + i];
  return row;
}

function project({ bytes, steps }: Points, vector: ArrayLike<number>): Float64Array {
  const weights = Float64Array.from(steps, (step, i) => step * vector[i]);
  const size = weights.length;
  return new Float64Array(bytes.length / size).map((_, image) => {
    let sum = 0;
    for (let i = 0; i < size; i++) sum += weights[i] * bytes[image * size + i];
    return sum;
  });
}

function centred(values: number[]): { offsets: number[]; length: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const offsets = values.map((value) => value - mean);
  return { offsets, length: Math.hypot(...offsets) };
}

/** Null when no plane tells the sides apart, as when both hold the same picture. */
export function calibrate(points: Points, { left, right }: Sorting): Bearing | null {
  const { space } = points;
  const rows = [...left, ...right].map((image) => point(points, image));
  const { normal, intercept } = separate(rows, [...left.map(() => -1), ...right.map(() => 1)]);
  const length = Math.sqrt(normal.reduce((sum, value) => sum + value * value, 0));
  if (!(length > 0)) return null;
  // Rounded here and not when saved, so that a file is short and reopens to the very same ranking.
  const vector = normal.map((value) => Math.round((value / length) * 1e7) / 1e7);
  const along = project(points, vector);
  const sigma = centred([...along]).length / Math.sqrt(along.length);
  return { space, vector, sigma, along, boundary: -intercept / length };
}

export const reopen = (points: Points, { space, sigma, vector }: Saved): Bearing => ({
  space,
  sigma,
  vector,
  along: project(points, vector),
  boundary: null,
});

/** The images that the plane is least sure of, and so that would teach it most. */
export function doubtful({ along, boundary }: Bearing, images: number[], count: number): number[] {
  if (boundary === null) return [];
  return images
    .toSorted((a, b) => Math.abs(along[a] - boundary) - Math.abs(along[b] - boundary))
    .slice(0, count);
}

/** [K] The correlation, over `images`, of each attribute's scores [N, K] with the place along the direction. */
export function correlations({ along }: Bearing, scores: Uint8Array, images: number[]): number[] {
  const attributes = scores.length / along.length;
  const places = centred(images.map((image) => along[image]));
  return Array.from({ length: attributes }, (_, attribute) => {
    const { offsets, length } = centred(images.map((image) => scores[image * attributes + attribute]));
    return (
      offsets.reduce((sum, value, i) => sum + value * places.offsets[i], 0) / (length * places.length) || 0
    );
  });
}
