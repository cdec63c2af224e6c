// The two sides. Brushes always belong to the store's direction, so that they select the same walks on every
// page; brushing the other side makes its direction the store's.

import type { Context } from "../../state/context";
import { flag, named, zoom } from "../../state/fragment";
import { ownState } from "../../state/own";
import { INITIAL, type State, toDirection, type Zoom } from "../../state/state";
import { Lens } from "../lens";

interface Pair {
  /** The other direction. */
  with: number | null;
  /** Whether the store's direction is on the right. */
  right: boolean;
  /** The other direction's zoom. */
  zoom: Zoom | null;
  /** The subject at whose matched change directions are compared. */
  target: number | null;
}

export const pairState = (context: Context) =>
  ownState<Pair>(
    context,
    "compare",
    { with: null, right: false, zoom: null, target: null },
    {
      with: named(context.study.directions.map(({ name }) => name)),
      right: flag,
      zoom,
      target: named(context.study.names),
    },
  );

/** A context for the left side and one for the right, and which of them holds the brushes. */
export function makeSides(context: Context) {
  const { study, store } = context;
  const pair = pairState(context);
  const leading = () => Number(pair.get().right);

  /** Never the store's own direction. By default, one with the same subject. */
  function other(): number {
    const { direction } = store.state;
    const { subject } = study.directions[direction];
    const rival = study.directions.findIndex((each, d) => d !== direction && each.subject === subject);
    const named = pair.get().with;
    if (named !== null && named !== direction) return named;
    return rival < 0 ? (direction + 1) % study.directions.length : rival;
  }

  function write(side: number, changes: Partial<State>): Partial<State> {
    const { state } = store;
    const { direction, zoom, ...shared } = changes;
    // To ask for the direction that is on the other side is to swap the two.
    if (direction === (side === leading() ? other() : state.direction))
      return { named: true, ...pair.change({ with: other(), right: !pair.get().right }) };
    if (side === leading())
      return { ...changes, ...(direction !== undefined && pair.change({ with: other(), target: null })) };
    if (direction !== undefined) return pair.change({ with: direction, zoom: null, target: null });
    if (zoom !== undefined) return pair.change({ zoom });
    if (!changes.fits && !changes.region) return shared;
    const swapped = pair.change({ with: state.direction, right: side === 1, zoom: state.zoom });
    return { ...toDirection(other()), fits: null, zoom: pair.get().zoom, ...swapped, ...shared };
  }

  const sides = [0, 1].map((side): Context => {
    const read = (state: State): State =>
      side === leading()
        ? state
        : { ...state, direction: other(), zoom: pair.get().zoom, fits: INITIAL.fits, region: INITIAL.region };
    return { ...context, store: new Lens(context, read, (changes) => store.set(write(side, changes))) };
  });
  store.imply(() => pair.change({ with: other() }), context.signal);
  return { sides, leading, pair, directions: () => sides.map((side) => side.store.state.direction) };
}

/** What stands for each side, since on a narrow screen neither is on the left. */
export const LETTERS = ["A", "B"];

export type Sides = ReturnType<typeof makeSides>;
