// What the tests draw their cases from.

import type { Study } from "../src/data/study";

export const range = (count: number) => Array.from({ length: count }, (_, i) => i);

/** Random choices that are the same in every run. */
export function seeded(seed: number) {
  let state = seed;
  const fraction = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(fraction() * limit);
  return {
    fraction,
    below,
    pick: <T>(options: readonly T[]) => options[below(options.length)],
    /** From 1 to `most` of them. */
    several: <T>(most: number, make: () => T) => range(1 + below(most)).map(make),
  };
}

const AWKWARD = ["a>b;c<1", "50% & #more=+, ü", "%3B", "雪 (judge)"];
const named = (...names: string[]) => names.map((name) => ({ name }));

/** As much of a study as links and selections read. Walk w has seed 100 + 3w. */
export const STUDY = {
  ids: Uint32Array.from(range(40), (walk) => 100 + 3 * walk),
  classOf: Uint16Array.from(range(40), (walk) => walk % 3),
  names: ["cold", "fog", "sun size", ...AWKWARD],
  directions: named("Snow", "Snow, holding clouds", ...AWKWARD),
  distances: named("pixel distance", ...AWKWARD),
  walks: { count: 40, steps: 7, classes: ["tabby cat", "7", AWKWARD[1]] },
  compass: "a record",
  sliders: "a record",
  photos: "a record",
} as Study;
