import type { Study } from "../data/study";
import { loadWalks, type Walks } from "../data/walks";
import type { Palette } from "../draw/palette";
import { memo } from "../memo";
import {
  fitSelector,
  type Selection,
  walksInRegion,
  walksOfClass,
  walksWhere,
  wholeWalks,
} from "../state/selection";
import { type Box, type State, selects } from "../state/state";
import { firstOf, leaning, orderedBy, orderKeys, typicalKeys } from "./order";

/** What every view draws from. A part that has not changed is the same object as in the frame before. */
export interface Scene {
  state: State;
  walks: Walks;
  palette: Palette;
  /** Every fit of the walks that pass the class filter. */
  shown: Selection;
  /** Those inside both brushes that meet the conditions; null when there are none of these. */
  selection: Selection | null;
  /** The selected walks, or all if there are none. It stands still during a drag, so that pictures do not flicker. */
  settled: Uint32Array;
  /** The attribute under the pointer, or else the held one. */
  focus: number | null;
  /** [N] The reader's order, least first; null for that of the codes. */
  keys: Float32Array | null;
  /** The walk whose images are shown; null only when no walk is. */
  chosen: number | null;
  /** Axes of effect or slope run from −limit to limit. */
  limit: number;
}

function limitOf({ values, measure }: Walks): number {
  // Effects get at least ±1, so that a weak direction looks weak.
  let limit = measure === "effect" ? 1 : 0;
  for (let i = 0; i < values.length; i++) limit = Math.max(limit, Math.abs(values[i]));
  return 1.02 * (limit || 1);
}

/** What a scene is made from, beside the state. Starting attributes are loaded only for conditions. */
export interface Loaded {
  walks: Walks;
  /** The same walks, in the measure of the regression brush. */
  brushed: Walks;
  starts: Float32Array | null;
}

/** The parts of the state that decide what is loaded. */
export const sceneNeeds = (state: State) => [
  state.direction,
  state.measure,
  state.brushed,
  state.when.length > 0,
];

export async function loadScene(study: Study, state: State): Promise<Loaded> {
  const direction = study.directions[state.direction];
  const [walks, brushed, starts] = await Promise.all([
    loadWalks(study, direction, state.measure),
    loadWalks(study, direction, state.brushed ?? state.measure),
    state.when.length ? study.column(study.walks.columns.start) : null,
  ]);
  return { walks, brushed, starts };
}

export function sceneMaker(study: Study) {
  const selectFits = fitSelector(study);
  const shownFor = memo((position: number | null) => wholeWalks(study, walksOfClass(study, position)));
  const [inRegion, where] = [memo(walksInRegion), memo(walksWhere)];
  const select = memo((walks: Walks, among: Uint32Array, box: Box | null, only: number | null) =>
    box ? selectFits(walks, among, box, only) : wholeWalks(study, among),
  );
  const [ordered, typical, first] = [memo(orderKeys), memo(typicalKeys), memo(firstOf)];
  const [limitFor, lean] = [memo(limitOf), memo(leaning)];
  const copy = memo((among: Uint32Array) => among.slice());
  let candidates: Uint32Array | undefined;

  return (state: State, { walks, brushed, starts }: Loaded, palette: Palette): Scene => {
    const shown = shownFor(state.class);
    const met = starts ? where(study, starts, shown.walks, state.when) : shown.walks;
    const among = state.region ? inRegion(walks, met, state.region) : met;
    const selection = selects(state)
      ? select(brushed, among, state.fits, state.only ? state.held : null)
      : null;
    // Copied, because a selection's memory is reused.
    if (!state.dragging || !candidates) candidates = copy(selection?.walks.length ? selection.walks : met);
    const attribute = orderedBy(state, walks);
    const keys = ordered(study, walks, state.order, attribute, lean(study, walks, attribute, candidates));
    return {
      state,
      walks,
      palette,
      shown,
      selection,
      settled: candidates,
      keys,
      focus: state.hovered ?? state.held,
      chosen: state.walk ?? first(walks, keys ?? typical(study, walks), candidates),
      limit: limitFor(walks),
    };
  };
}
