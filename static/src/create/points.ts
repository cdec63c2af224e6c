// The pool's points at one level, and directions among them.

import type { Study } from "../data/study";
import type { Level } from "./records";
import type { Vector } from "./saved";

/** Entry d of image n is counts[n, d] × steps[d], from some origin. */
export interface Points {
  space: string;
  counts: Uint8Array | Uint16Array;
  steps: Float32Array;
  /** Whether the axes are other than the space's own, so that a vector in them means nothing elsewhere. */
  concealed: boolean;
}

export async function loadPoints(study: Study, level: Level): Promise<Points> {
  const concealed = "coordinates" in level;
  const [counts, steps] = await Promise.all([
    study.column<Points["counts"]>(concealed ? level.coordinates : level.bytes),
    study.column(level.steps),
  ]);
  return { space: level.space, counts, steps, concealed };
}

export function point({ counts, steps }: Points, image: number): Float32Array {
  const row = new Float32Array(steps.length);
  for (let i = 0; i < row.length; i++) row[i] = steps[i] * counts[image * row.length + i];
  return row;
}

/** [N] Each image's place along a vector. */
export function project({ counts, steps }: Points, vector: ArrayLike<number>): Float64Array {
  const weights = Float64Array.from(steps, (step, i) => step * vector[i]);
  const size = weights.length;
  return new Float64Array(counts.length / size).map((_, image) => {
    let sum = 0;
    for (let i = 0; i < size; i++) sum += weights[i] * counts[image * size + i];
    return sum;
  });
}

export function centred(values: number[]): { offsets: number[]; length: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const offsets = values.map((value) => value - mean);
  return { offsets, length: Math.hypot(...offsets) };
}

/** The direction of a weighted sum of images, and that sum's length. Null when they cancel. */
export function weightedSum(
  points: Points,
  images: number[],
  weights: ArrayLike<number>,
): (Vector & { length: number }) | null {
  const sum = new Float64Array(points.steps.length);
  for (const [i, image] of images.entries()) {
    if (!weights[i]) continue;
    const row = point(points, image);
    for (let k = 0; k < row.length; k++) sum[k] += weights[i] * row[k];
  }
  const length = Math.sqrt(sum.reduce((total, value) => total + value * value, 0));
  if (!(length > 0 && Number.isFinite(length))) return null;
  // Rounded here and not when saved, so that a file is short and reopens to the very same ranking.
  const vector = sum.map((value) => Math.round((value / length) * 1e7) / 1e7);
  const along = project(points, vector);
  const sigma = centred([...along]).length / Math.sqrt(along.length);
  return { space: points.space, vector, sigma, length };
}
