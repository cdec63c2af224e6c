// Orders of a direction's walks, each as a key [N] that is least for the walk that comes first.

import type { Study } from "../data/study";
import { hasPictures, rowOf, type Walks } from "../data/walks";
import type { State } from "../state/state";

/** The attribute whose effect the gallery gives, and can be ordered by. */
export const orderedBy = ({ held }: State, { direction }: Walks) => held ?? direction.subject ?? 0;

/** The way that an attribute goes in some walks, on the whole: 1 for up and −1 for down. */
export function leaning(study: Study, { effect }: Walks, attribute: number, among: Uint32Array): number {
  const effects = rowOf(effect, study.names.length, attribute);
  let sum = 0;
  for (let i = 0; i < among.length; i++) sum += effects[among[i]];
  return sum < 0 ? -1 : 1;
}

/**
 * Null for the order of the codes themselves. `most` and `least` are along the attribute's `lean`, so the walks
 * that lower a falling attribute furthest move it most. `highest` and `lowest` are signed.
 */
export function orderKeys(
  study: Study,
  walks: Walks,
  order: State["order"],
  attribute: number,
  lean: number,
): Float32Array | null {
  if (order === "code") return null;
  const { count, steps } = study.walks;
  if (typeof order === "number" && walks.distances) {
    const distances = rowOf(walks.distances, study.distances.length, order);
    const keys = new Float32Array(count).fill(Number.POSITIVE_INFINITY);
    for (let i = 0; i < distances.length; i++) {
      const walk = (i / steps) | 0;
      keys[walk] = Math.min(keys[walk], -distances[i]);
    }
    return keys;
  }
  const values = rowOf(walks.values, study.names.length, attribute);
  const sign = order === "most" ? -lean : order === "least" ? lean : order === "highest" ? -1 : 1;
  return values.map((value) => sign * value);
}

/** The squared distance of each walk's effects from the mean effects, so that the most typical comes first. */
export function typicalKeys({ walks: { count } }: Study, { effect, attributes }: Walks): Float32Array {
  const keys = new Float32Array(count);
  for (const [k, mean] of attributes.effect.entries()) {
    for (let walk = 0; walk < count; walk++) keys[walk] += (effect[k * count + walk] - mean) ** 2;
  }
  return keys;
}

/** The first of some walks, among those with pictures if any have. */
export function firstOf(walks: Walks, keys: Float32Array, among: Uint32Array): number | null {
  if (!among.length) return null;
  const pictured = hasPictures(walks, among[0]);
  let first = among[0];
  for (let i = 1; i < among.length && hasPictures(walks, among[i]) === pictured; i++) {
    if (keys[among[i]] < keys[first]) first = among[i];
  }
  return first;
}
