import type { Condition } from "../data/bundle";
import type { Measure } from "../data/walks";

/** A brush in the units of its plot, so that it means the same at any window size. A side may be infinite. */
export type Box = readonly [x0: number, y0: number, x1: number, y1: number];

/** A magnification, and the point of the projection at the middle of the view. */
export type Zoom = readonly [scale: number, x: number, y: number];

export const MAX_ZOOM = 200;
export const MAX_PINS = 100;
export const LOOKS = ["walk", "wipe", "change"] as const;
export const ORDERS = ["code", "most", "least", "highest", "lowest"] as const;
export const SORTS = ["r2", "effect", "name"] as const;

/** Everything a reader can change. Directions, attributes, walks and classes are positions in the study. */
export interface State {
  page: string | null;
  direction: number;
  /** Whether the link or the reader named that direction. Until then a page may open on another. */
  named: boolean;
  measure: Measure;
  /** The brush on the regression plot. */
  fits: Box | null;
  /** The measure in which that brush was drawn, if the plot now shows the other. */
  brushed: Measure | null;
  /** Whether that brush takes only the held attribute's fits. */
  only: boolean;
  /** The brush on the projection. */
  region: Box | null;
  /** Selects the walks whose starting attributes meet all of these. */
  when: readonly Condition[];
  zoom: Zoom | null;
  held: number | null;
  hovered: number | null;
  /** The point of a plot that is under the pointer. */
  pointed: { walk: number; attribute: number | null } | null;
  /** Whether a brush is being dragged. */
  dragging: boolean;
  /** The chosen walk; with none, a representative one is shown. */
  walk: number | null;
  pins: readonly number[];
  sort: (typeof SORTS)[number];
  find: string;
  /** The gallery's order: one of `views/order.ts`, or by the distance at this position. */
  order: (typeof ORDERS)[number] | number;
  /** How many walks the gallery has been paged past. */
  skip: number;
  class: number | null;
  /** Whether the projection leaves out the colours of classes. */
  plain: boolean;
  /** Whether the projection has dots in place of thumbnails. */
  dots: boolean;
  /** The step at which the reader stopped the player. With none it may play, and rests at the last. */
  step: number | null;
  /** What the player shows: the walk's frames in turn, its two ends, or their difference. */
  look: (typeof LOOKS)[number];
  /** Where the two ends meet, in hundredths of the picture's width. */
  wipe: number;
  /** The names of the lesser views that are unfolded. */
  open: readonly string[];
  /** What pages keep for themselves, as text under keys of the form `page.key`. See `ownState`. */
  own: Readonly<Record<string, string>>;
}

export const INITIAL: State = {
  page: null,
  direction: 0,
  named: false,
  measure: "effect",
  fits: null,
  brushed: null,
  only: false,
  region: null,
  when: [],
  zoom: null,
  held: null,
  hovered: null,
  pointed: null,
  dragging: false,
  walk: null,
  pins: [],
  sort: "r2",
  find: "",
  order: "code",
  skip: 0,
  class: null,
  plain: false,
  dots: false,
  step: null,
  look: "walk",
  wipe: 50,
  open: [],
  own: {},
};

export const UNSELECTED: Partial<State> = { fits: null, region: null, when: INITIAL.when, only: false };

export const selects = ({ fits, region, when }: State) => Boolean(fits || region || when.length);

/** Whether nothing has been chosen, except perhaps a page. */
export function isBlank({ page, hovered, pointed, own, ...chosen }: State): boolean {
  // Each part has its own copy of this module, and so its own empty lists.
  const untouched = ([key, value]: [string, unknown]) =>
    Array.isArray(value) ? !value.length : value === INITIAL[key as keyof State];
  return (
    !Object.keys(own).some((key) => key.startsWith(`${page}.`)) && Object.entries(chosen).every(untouched)
  );
}

/** Each direction has its own projection, so what was set there goes; the rest stays, for comparison. */
export const toDirection = (direction: number): Partial<State> => ({
  direction,
  named: true,
  region: null,
  zoom: null,
  hovered: null,
});

/** The regression brush stays in its own units, and so keeps its fits. */
export function toMeasure(state: State, measure: Measure): Partial<State> {
  const brushed = state.brushed ?? state.measure;
  return { measure, brushed: state.fits && brushed !== measure ? brushed : null };
}

/**
 * The evidence for a claim about an attribute: the walks that move it most, or least, with nothing left over from
 * an earlier choice. A claim about some of the walks adds its own `when` or `class`.
 */
export const toEvidence = (held: number | null, order: "most" | "least" = "most"): Partial<State> => ({
  ...UNSELECTED,
  class: null,
  held,
  hovered: null,
  order,
  walk: null,
  skip: 0,
});

const SELECTING = ["fits", "region", "when", "only", "class"] as const;

/** What goes when other things change: each field, and those that it was chosen under. */
const DEPENDENTS: [keyof State, readonly (keyof State)[]][] = [
  ["brushed", ["fits"]],
  ["walk", SELECTING],
  ["skip", [...SELECTING, "page", "direction", "held", "order"]],
];

/** The state after some changes. A field that they leave stale, and do not set, returns to its initial value. */
export function changed(state: State, changes: Partial<State>): State {
  const differs = (key: keyof State) =>
    key in changes && JSON.stringify(changes[key]) !== JSON.stringify(state[key]);
  const stale = DEPENDENTS.filter(([, causes]) => causes.some(differs));
  return { ...state, ...Object.fromEntries(stale.map(([key]) => [key, INITIAL[key]])), ...changes };
}

export const toggleHeld = ({ held }: State, attribute: number): Partial<State> => ({
  held: held === attribute ? null : attribute,
});

export const togglePin = ({ pins }: State, walk: number): Partial<State> => ({
  pins: pins.includes(walk) ? pins.filter((pin) => pin !== walk) : [...pins, walk].slice(-MAX_PINS),
});

/** Rounds as the state is set, not as it is written, so that a short link selects exactly the same walks. */
export const rounded = (value: number) => Number(value.toPrecision(6));
