// The state as text. It uses names and seeds, not positions, so a link outlives a rebuild with more in it.

import type { Condition } from "../data/bundle";
import type { Study } from "../data/study";
import { type Box, INITIAL, MAX_ZOOM, SORTS, type State, type Zoom } from "./state";

/** `read` gives undefined for text that it cannot use, and the field then keeps its initial value. */
export interface Codec<T> {
  read(text: string): T | undefined;
  write(value: NonNullable<T>): string;
}

const MAX_PINS = 100;

export const text: Codec<string> = { read: String, write: String };
export const flag: Codec<boolean> = { read: (value) => value === "1", write: () => "1" };

export function oneOf<T extends string>(options: readonly T[]): Codec<T> {
  return { read: (value) => options.find((option) => option === value), write: String };
}

const found = (position: number) => (position < 0 ? undefined : position);

export function named(names: string[]): Codec<number> {
  return { read: (value) => found(names.indexOf(value)), write: (position) => names[position] };
}

export const numbers = (value: string) =>
  value.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));

export const box: Codec<Box> = {
  read(value) {
    const [x0, y0, x1, y1, ...rest] = numbers(value);
    return x0 <= x1 && y0 <= y1 && !rest.length ? [x0, y0, x1, y1] : undefined;
  },
  write: String,
};

export const zoom: Codec<Zoom> = {
  read(value) {
    const [scale, x, y] = numbers(value);
    return scale >= 1 && scale <= MAX_ZOOM && Number.isFinite(x + y) ? [scale, x, y] : undefined;
  },
  write: String,
};

/** `cold>0.5;fog<0.2`, where `<` takes in the threshold itself. */
function conditions(names: string[]): Codec<readonly Condition[]> {
  const escaped = names.map((name) => name.replace(/[%;]/g, encodeURIComponent));
  return {
    read(value) {
      const all = value.split(";").map((part) => {
        const [, name, sign, threshold = ""] = part.match(/^(.*)([<>])(.*)$/s) ?? [];
        return { attribute: escaped.indexOf(name), above: sign === ">", threshold: numbers(threshold)[0] };
      });
      return all.every(({ attribute, threshold }) => attribute >= 0 && !Number.isNaN(threshold))
        ? all
        : undefined;
    },
    write: (all) =>
      all.map((each) => escaped[each.attribute] + (each.above ? ">" : "<") + each.threshold).join(";"),
  };
}

function codecs(study: Study): {
  [Key in Exclude<keyof State, "hovered" | "pointed" | "own">]: Codec<State[Key]>;
} {
  const walks: Codec<readonly number[]> = {
    read: (value) =>
      [...new Set(numbers(value))]
        .slice(0, MAX_PINS)
        .map((id) => study.ids.indexOf(id))
        .filter((walk) => walk >= 0),
    write: (list) => list.map((walk) => study.ids[walk]).join(),
  };
  const distance = named(study.distances.map(({ name }) => `distance:${name}`));
  return {
    page: text,
    direction: named(study.directions.map(({ name }) => name)),
    measure: oneOf(["effect", "slope"]),
    fits: box,
    only: flag,
    region: box,
    when: conditions(study.names),
    zoom,
    held: named(study.names),
    walk: { read: (value) => walks.read(value)?.[0], write: (walk) => walks.write([walk]) },
    pins: walks,
    sort: oneOf(SORTS),
    find: text,
    order: {
      read: (value) => oneOf(["highest", "lowest"] as const).read(value) ?? distance.read(value),
      write: (order) => (typeof order === "number" ? distance.write(order) : order),
    },
    class: named(study.walks.classes),
    plain: flag,
  };
}

const fields = (study: Study) => Object.entries(codecs(study)) as [keyof State, Codec<unknown>][];

export function readFragment(study: Study, fragment: string): State {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const state: Record<keyof State, unknown> = { ...INITIAL };
  for (const [key, codec] of fields(study)) {
    const value = given.get(key);
    if (value !== null) state[key] = codec.read(value) ?? INITIAL[key];
  }
  state.own = Object.fromEntries([...given].filter(([key]) => key.includes(".")));
  return state as State;
}

export function writeFragment(study: Study, state: State): string {
  const parts = new URLSearchParams();
  for (const [key, codec] of fields(study)) {
    const value = state[key];
    // The direction is always named, because another one may come first after a rebuild.
    if (value === null || (value === INITIAL[key] && key !== "direction")) continue;
    const written = codec.write(value);
    if (written) parts.set(key, written);
  }
  for (const [key, value] of Object.entries(state.own)) parts.set(key, value);
  return `#${parts.toString().replaceAll("%2C", ",")}`;
}
