import type { Study } from "../../data/study";
import { rowOf, type Walks } from "../../data/walks";
import { sift } from "../../state/selection";
import type { State } from "../../state/state";
import { digitsFor, fixed, measured } from "../../ui/words";

/** The walks that the gallery can show, in order, with the value that each is captioned by. */
export interface Ranking {
  walks: Uint32Array;
  caption(walk: number): string;
}

export function rank(
  study: Study,
  walks: Walks,
  order: State["order"],
  keys: Float32Array | null,
  attribute: number,
): Ranking {
  const all = new Uint32Array(walks.pictures?.walks ?? study.walks.count).map((_, walk) => walk);
  if (keys) all.sort((a, b) => keys[a] - keys[b]);
  if (typeof order === "number" && keys) {
    const digits = digitsFor(study.distances[order].typical);
    return { walks: all, caption: (walk) => fixed(-keys[walk], digits) };
  }
  const values = rowOf(walks.values, study.names.length, attribute);
  return { walks: all, caption: (walk) => measured(walks, values[walk]) };
}

/** The members of `ranked` that are also `among` these of `count` walks, still in order. */
export function keep(ranked: Uint32Array, among: Uint32Array, count: number): Uint32Array {
  const wanted = new Uint8Array(count);
  for (let i = 0; i < among.length; i++) wanted[among[i]] = 1;
  return sift(ranked, (walk) => wanted[walk] > 0);
}
