// A reader's direction as text for a link, so that whoever follows it needs nothing from the sender's browser.
// It is the sorting that gave the direction, "scene~3,8~5,13", or else the vector, "scene:SIGMA:BASE64".

import { fromBase64 } from "../data/base64";
import type { Study } from "../data/study";
import { byId, type Codec, listOf } from "../state/fragment";
import { rounded } from "../state/state";
import { type Bearing, calibrate, reopen } from "./compass/bearing";
import { loadPoints } from "./points";
import { type LevelName, levelNameOf, type Pool } from "./records";
import { imagesOf, MOST_SORTED, obstacle, readVector, type Saved, type Vector } from "./saved";

export type Side = "left" | "right";
export type Sorting = Record<Side, number[]>;
export type Recipe = { level: LevelName } & ({ sorting: Sorting } | Vector);

/** A vector's largest entry is written as this, in two bytes. */
const TOP = 32767;

export const hasBothSides = ({ left, right }: Sorting) => left.length > 0 && right.length > 0;

export function sortingCodec(pool: Pool): Codec<Sorting> {
  const images = listOf(byId(pool.ids), MOST_SORTED);
  return {
    read(value, skipped) {
      const [left, right = []] = value.split("~", 2).map((side) => [...new Set(images.read(side, skipped))]);
      if (right.some((image) => left.includes(image))) skipped();
      return { left, right: right.filter((image) => !left.includes(image)) };
    },
    write: ({ left, right }) => [left, right].map(images.write).join("~"),
  };
}

function pack(vector: ArrayLike<number>): string {
  const largest = Array.from(vector).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const { buffer } = Int16Array.from(vector, (value) => Math.round((value / largest) * TOP));
  return btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

function unpack(text: string): number[] {
  try {
    const counts = [...new Int16Array(fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")).buffer)];
    const length = Math.sqrt(counts.reduce((sum, count) => sum + count * count, 0));
    return counts.map((count) => count / length);
  } catch {
    return [];
  }
}

export function recipeCodec(pool: Pool): Codec<Recipe> {
  const sortings = sortingCodec(pool);
  return {
    read(text) {
      const [, name, sign, rest] = text.match(/^(scene|detail)([~:])(.*)$/) ?? [];
      const [level, points] = [name as LevelName, pool.levels[name as LevelName]];
      if (!points) return undefined;
      if (sign === ":") {
        const [sigma, packed = ""] = rest.split(":");
        const vector = readVector(points, { sigma: Number(sigma), vector: unpack(packed) });
        return vector && !obstacle(pool, vector) ? { level, ...vector } : undefined;
      }
      // A part of the sorting would give another direction.
      let whole = true;
      const sorting = sortings.read(rest, () => {
        whole = false;
      });
      return whole && sorting && hasBothSides(sorting) ? { level, sorting } : undefined;
    },
    write: (recipe) =>
      "sorting" in recipe
        ? `${recipe.level}~${sortings.write(recipe.sorting)}`
        : [recipe.level, rounded(recipe.sigma), pack(recipe.vector)].join(":"),
  };
}

/** Null if this site cannot use the direction. Weights are an SVM's, so their signs are the sorting that matters. */
export function recipeOf(pool: Pool, saved: Saved): Recipe | null {
  if (obstacle(pool, saved)) return null;
  const level = levelNameOf(pool, saved.space);
  if (saved.sorted) {
    const { truncation, left, right } = saved.sorted;
    if (!obstacle(pool, { space: saved.space, truncation, images: [...left, ...right] }))
      return { level, sorting: { left: imagesOf(pool, left), right: imagesOf(pool, right) } };
  }
  if ("vector" in saved) return { level, space: saved.space, sigma: saved.sigma, vector: saved.vector };
  const side = (sign: number) =>
    imagesOf(
      pool,
      saved.images.filter(({ weight }) => sign * weight > 0),
    );
  return { level, sorting: { left: side(-1), right: side(1) } };
}

/** The direction itself. Null when no plane tells the sides of its sorting apart. */
export async function follow(study: Study, pool: Pool, recipe: Recipe): Promise<Bearing | null> {
  const points = await loadPoints(study, pool.levels[recipe.level] ?? pool.levels.scene);
  return "sorting" in recipe ? calibrate(pool, points, recipe.sorting) : reopen(points, recipe);
}
