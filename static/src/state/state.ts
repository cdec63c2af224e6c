import type { Condition } from "../data/bundle";
import type { Measure } from "../data/walks";

/** A brush in the units of its plot, so that it means the same at any window size. A side may be infinite. */
export type Box = readonly [x0: number, y0: number, x1: number, y1: number];

/** A magnification, and the point of the projection at the middle of the view. */
export type Zoom = readonly [scale: number, x: number, y: number];

export const MAX_ZOOM = 200;
export const MAX_PINS = 100;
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
  /** The gallery's order: by code, by effect, or by the distance at this position. */
  order: "code" | "highest" | "lowest" | number;
  class: number | null;
  /** Whether the projection leaves out the colours of classes. */
  plain: boolean;
  /** What pages keep for themselves, as text under keys of the form `page.key`. See `ownState`. */
  own: Readonly<Record<string, string>>;
}

export const INITIAL: State = {
  page: null,
  direction: 0,
  named: false,
  measure: "effect",
  fits: null,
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
  class: null,
  plain: false,
  own: {},
};

export const UNSELECTED: Partial<State> = { fits: null, region: null, when: INITIAL.when, only: false };

export const selects = ({ fits, region, when }: State) => Boolean(fits || region || when.length);

/** Whether nothing has been chosen, except perhaps a page. */
export function isBlank({ page, hovered, pointed, own, ...chosen }: State): boolean {
  // Each part has its own copy of this module, and so its own empty lists.
  const untouched = ([key, value]: [string, unknown]) =>
    Array.isArray(value) ? !value.length : value === INITIAL[key as keyof State];
  return !Object.keys(own).length && Object.entries(chosen).every(untouched);
}

/** Each direction has its own projection, so what was set there goes; the rest stays, for comparison. */
export const toDirection = (direction: number): Partial<State> => ({
  direction,
  named: true,
  region: null,
  zoom: null,
  hovered: null,
});

/** The regression brush is in the old measure's units, so it goes. */
export const toMeasure = (measure: Measure): Partial<State> => ({ measure, fits: null });

export const toggleHeld = ({ held }: State, attribute: number): Partial<State> => ({
  held: held === attribute ? null : attribute,
});

export const togglePin = ({ pins }: State, walk: number): Partial<State> => ({
  pins: pins.includes(walk) ? pins.filter((pin) => pin !== walk) : [...pins, walk].slice(-MAX_PINS),
});

/** Rounds as the state is set, not as it is written, so that a short link selects exactly the same walks. */
export const rounded = (value: number) => Number(value.toPrecision(6));
