import type { Study } from "../../data/study";
import { rowOf, series, type Walks } from "../../data/walks";
import { sift } from "../../state/selection";
import type { State } from "../../state/state";
import { digitsFor, fixed, measured } from "../../ui/words";

/** The walks that the gallery can show, in order, with the value that each is captioned by. */
export interface Ranking {
  walks: Uint32Array;
  caption(walk: number): string;
}

export function rank(study: Study, walks: Walks, order: State["order"], attribute: number): Ranking {
  const all = Uint32Array.from({ length: walks.pictures?.walks ?? study.walks.count }, (_, walk) => walk);
  const { distances } = walks;
  if (typeof order === "number" && distances) {
    const farthest = Float32Array.from(all, (walk) => Math.max(...series(study, distances, order, walk)));
    const digits = digitsFor(study.distances[order].typical);
    return {
      walks: all.sort((a, b) => farthest[b] - farthest[a]),
      caption: (walk) => fixed(farthest[walk], digits),
    };
  }
  const values = rowOf(walks.values, study.names.length, attribute);
  const sign = order === "highest" ? -1 : 1;
  if (order !== "code") all.sort((a, b) => sign * (values[a] - values[b]));
  return { walks: all, caption: (walk) => measured(walks, values[walk]) };
}

/** The members of `ranked` that are also `among` these of `count` walks, still in order. */
export function keep(ranked: Uint32Array, among: Uint32Array, count: number): Uint32Array {
  const wanted = new Uint8Array(count);
  for (let i = 0; i < among.length; i++) wanted[among[i]] = 1;
  return sift(ranked, (walk) => wanted[walk] > 0);
}
