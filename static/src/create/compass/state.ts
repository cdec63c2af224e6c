import type { Context } from "../../state/context";
import { byId, type Codec, listOf, oneOf, text } from "../../state/fragment";
import { type Own, ownState } from "../../state/own";
import { type Recipe, recipeCodec, type Side, type Sorting, sortingCodec } from "../recipe";
import type { LevelName, Pool } from "../records";
import { MOST_SORTED } from "../saved";

export const MOST_TRAJECTORIES = 8;
export const MOST_SHIFT = 20;
export const STRIDES = ["0.5", "1", "2"] as const;

export interface Trajectory {
  image: number;
  /** How many steps the arrows have moved it along. */
  shift: number;
  /** The class that it is carried to, if not its own. */
  label: number | null;
}

export interface CompassState {
  sorted: Sorting;
  /** The sorting when Calibrate was last pressed. */
  calibrated: Sorting | null;
  /** A direction that is open in its place, because its sorting is not known. */
  vector: Recipe | null;
  /** What the direction was saved as. */
  name: string | null;
  /** A direction to look for in this browser's storage: one that this site cannot use, or that an old link names. */
  saved: string | null;
  level: LevelName;
  /** The class being browsed, or −1 for all. */
  class: number;
  map: Trajectory[];
  stride: (typeof STRIDES)[number];
}

export const UNSORTED: Sorting = { left: [], right: [] };
export const UNOPENED = { vector: null, name: null, saved: null };
export const ALL_CLASSES = -1;

export const sideOf = ({ left, right }: Sorting, image: number): Side | null =>
  left.includes(image) ? "left" : right.includes(image) ? "right" : null;

export function sortedTo(sorting: Sorting, image: number, side: Side | null): Sorting {
  if (side && sorting[side].length >= MOST_SORTED) return sorting;
  const without = (name: Side) => sorting[name].filter((other) => other !== image);
  const others = { left: without("left"), right: without("right") };
  return side ? { ...others, [side]: [...others[side], image] } : others;
}

function codecs(pool: Pool): { [Key in keyof CompassState]: Codec<CompassState[Key]> } {
  const id = byId(pool.ids);
  const sorting = sortingCodec(pool);
  const label = (value = "") =>
    /^\d+$/.test(value) && Number(value) < pool.classes.length ? Number(value) : null;
  const trajectory: Codec<Trajectory> = {
    read(value, skipped) {
      const [first, steps = "0", last] = value.split("~");
      const [image, shift] = [id.read(first, skipped), Number(steps)];
      const sound =
        Number.isInteger(shift) && Math.abs(shift) <= MOST_SHIFT && (!last || label(last) !== null);
      return image !== undefined && sound ? { image, shift, label: label(last) } : undefined;
    },
    write: (each) => [id.write(each.image), each.shift, each.label ?? ""].join("~"),
  };
  return {
    sorted: sorting,
    calibrated: sorting,
    vector: recipeCodec(pool),
    name: text,
    saved: text,
    level: oneOf(Object.keys(pool.levels) as LevelName[]),
    class: {
      read: (value) => (value === "all" ? ALL_CLASSES : pool.labels?.find((each) => each === label(value))),
      write: (value) => (value === ALL_CLASSES ? "all" : String(value)),
    },
    map: listOf(trajectory, MOST_TRAJECTORIES),
    stride: oneOf(STRIDES),
  };
}

/** With only a few images of each class, the page opens on all of them. */
const LEAST_IN_CLASS = 16;

export function compassState(context: Context, pool: Pool): Own<CompassState> {
  const first = pool.labels?.[0] ?? ALL_CLASSES;
  const enough = (pool.labels ?? []).filter((label) => label === first).length >= LEAST_IN_CLASS;
  const initial: CompassState = {
    sorted: UNSORTED,
    calibrated: null,
    ...UNOPENED,
    level: "scene",
    class: enough ? first : ALL_CLASSES,
    map: [],
    stride: "1",
  };
  return ownState(context, "compass", initial, codecs(pool));
}
