// Filtering. A set of walks is an ascending array of their positions.

import type { Condition } from "../data/bundle";
import type { Study } from "../data/study";
import { rowOf, type Walks } from "../data/walks";
import type { Box } from "./state";

/** A set of fits, each the pair of a walk and an attribute. */
export interface Selection {
  /** The walks that have at least one fit in the set. */
  walks: Uint32Array;
  /** [K] For each attribute, the walks whose fit is in the set. */
  fits: Uint32Array[];
}

/** The walks that pass a test. A typed array's own `filter` is too slow for every frame of a drag. */
export function sift(among: Uint32Array, test: (walk: number) => boolean): Uint32Array {
  const kept = new Uint32Array(among.length);
  let count = 0;
  for (let i = 0; i < among.length; i++) {
    kept[count] = among[i];
    count += +test(among[i]);
  }
  return kept.subarray(0, count);
}

/** Whether a set has a walk, by bisection. */
export function includes(walks: Uint32Array, walk: number): boolean {
  let [low, high] = [0, walks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (walks[middle] < walk) low = middle + 1;
    else high = middle;
  }
  return walks[low] === walk;
}

export function wholeWalks(study: Study, walks: Uint32Array): Selection {
  return { walks, fits: study.names.map(() => walks) };
}

export function walksOfClass({ classOf, ids }: Study, position: number | null): Uint32Array {
  const all = ids.map((_, walk) => walk);
  return position === null || !classOf ? all : all.filter((walk) => classOf[walk] === position);
}

export function walksInRegion({ positions }: Walks, among: Uint32Array, [x0, y0, x1, y1]: Box): Uint32Array {
  return sift(among, (walk) => {
    const x = positions[2 * walk];
    const y = positions[2 * walk + 1];
    return x >= x0 && x <= x1 && y >= y0 && y <= y1;
  });
}

/** Those whose [K, N] starting attributes meet every condition. */
export function walksWhere(
  study: Study,
  starts: Float32Array,
  among: Uint32Array,
  when: readonly Condition[],
) {
  const { count } = study.walks;
  return sift(among, (walk) =>
    when.every(({ attribute, above, threshold }) => starts[attribute * count + walk] > threshold === above),
  );
}

/** Writes the walks whose fit lies in the box to `out`, marks them in `hit`, and gives how many they are. */
function scan(
  x: Float32Array,
  y: Float32Array,
  among: Uint32Array,
  box: Box,
  out: Uint32Array,
  hit: Uint8Array,
) {
  const [x0, y0, x1, y1] = box;
  let count = 0;
  for (let i = 0; i < among.length; i++) {
    const walk = among[i];
    // No branches: whether a fit is inside is close to a coin toss, and there can be millions.
    const inside = +(x[walk] >= x0) & +(x[walk] <= x1) & +(y[walk] >= y0) & +(y[walk] <= y1);
    out[count] = walk;
    count += inside;
    hit[walk] |= inside;
  }
  return count;
}

/**
 * Makes the function that brushes the regression plot. Given an attribute, it brushes that attribute's fits
 * alone and selects their walks whole. Each call reuses the memory of the selection before it.
 */
export function fitSelector(study: Study) {
  const K = study.names.length;
  const hit = new Uint8Array(study.walks.count);
  let pool: Uint32Array | undefined;
  return (walks: Walks, among: Uint32Array, box: Box, only: number | null): Selection => {
    pool ??= new Uint32Array(K * hit.length);
    const memory = pool;
    const inBox = (k: number) => {
      const out = rowOf(memory, K, k);
      return out.subarray(0, scan(rowOf(walks.values, K, k), rowOf(walks.r2, K, k), among, box, out, hit));
    };
    if (only !== null) return wholeWalks(study, inBox(only));
    hit.fill(0);
    const fits = study.names.map((_, k) => inBox(k));
    return { walks: sift(among, (walk) => hit[walk] > 0), fits };
  };
}
