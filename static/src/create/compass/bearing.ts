// A direction as the Compass holds it: calibrated from a sorting or opened from a saved one, and set against the pool.

import { centred, type Points, point, project, weightedSum } from "../points";
import type { Sorting } from "../recipe";
import type { Pool } from "../records";
import { type Stored, sourceOf, type Vector } from "../saved";
import { separate } from "./svm";

/** Its vector is in the axes of the level's points, which on a live site are the space's own. */
export interface Bearing extends Vector {
  /** [N] Each image's place along the direction. */
  along: Float64Array;
  /** Where the left side meets the right; unknown for a bare vector. */
  boundary: number | null;
  /** What is saved of it. */
  stored: Stored;
}

/** Null when no plane tells the sides apart, as when both hold the same picture. */
export function calibrate(pool: Pool, points: Points, { left, right }: Sorting): Bearing | null {
  const sorted = [...left, ...right];
  const rows = sorted.map((image) => point(points, image));
  const { weights, intercept } = separate(rows, [...left.map(() => -1), ...right.map(() => 1)]);
  const normal = weightedSum(points, sorted, weights);
  if (!normal) return null;
  const { length, ...found } = normal;
  const images = sorted
    .map((image, i) => ({ ...sourceOf(pool, image), weight: weights[i] }))
    .filter(({ weight }) => weight !== 0);
  const { truncation } = pool;
  const sources = (side: number[]) => side.map((image) => sourceOf(pool, image));
  const stored = {
    ...(points.concealed ? { space: points.space, truncation, images } : found),
    sorted: { truncation, left: sources(left), right: sources(right) },
  };
  return { ...found, along: project(points, found.vector), boundary: -intercept / length, stored };
}

export function reopen(points: Points, { space, sigma, vector }: Vector): Bearing {
  const stored = { space, sigma, vector };
  return { ...stored, along: project(points, vector), boundary: null, stored };
}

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
