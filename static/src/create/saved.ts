// Directions that a reader has saved: their file format, and their place in the browser's storage.

import { type Level, levelIn, type Pool } from "./records";

const FORMAT = "walkatlas direction";
const VECTOR_VERSION = 1;
const WEIGHTS_VERSION = 2;
export const LONGEST_NAME = 80;
/** Calibrating takes time in the square of the images on a side, and the page stands still meanwhile. */
export const MOST_SORTED = 250;
/** How near to zero the weights' sum must be, relative to the sum of their sizes. */
const BALANCE = 1e-6;

export interface Vector {
  space: string;
  /** The standard deviation of the pool along it. */
  sigma: number;
  /** [D], of unit length. */
  vector: ArrayLike<number>;
}

/** An image as any site of its generator knows it: by its seed, or else by its code's fingerprint. */
interface Source {
  seed?: number;
  code?: string;
  class?: number;
}

/** The weighted sum of some images' points, which is all that a concealed level knows of a direction. */
export interface Weights {
  space: string;
  truncation: number | null;
  images: (Source & { weight: number })[];
}

/** The images that a direction was calibrated from. */
interface Sorted {
  truncation: number | null;
  left: Source[];
  right: Source[];
}

export type Stored = (Vector | Weights) & { sorted?: Sorted };
export type Saved = Stored & { name: string };

export const sourceOf = (pool: Pool, image: number): Source => ({
  ...(image < pool.unseeded ? { code: pool.fingerprints?.[image] } : { seed: pool.ids[image] }),
  class: pool.labels?.[image],
});

/** Where each image is in the pool, or −1. */
export function imagesOf(pool: Pool, images: Source[]): number[] {
  const key = (source: Source) => [source.seed, source.code, source.class].join();
  const places = new Map(pool.ids.map((_, image) => [key(sourceOf(pool, image)), image]));
  return images.map((source) => places.get(key(source)) ?? -1);
}

/** Why this site cannot set the direction against its pool, as the end of a sentence; null if it can. */
export function obstacle(
  pool: Pool,
  stored: Vector | (Omit<Weights, "images"> & { images: Source[] }),
): string | null {
  if ("vector" in stored) {
    const concealed = "coordinates" in (levelIn(pool, stored.space) ?? {});
    return concealed ? "it is a vector in a part of the generator that this site keeps private" : null;
  }
  const missing = imagesOf(pool, stored.images).filter((image) => image < 0).length;
  if (missing) return `the pool lacks ${missing} of the ${stored.images.length} images that it was made from`;
  // Truncation draws all seeds' codes towards one point alike, which turns no direction between them.
  const unturned = stored.space === pool.levels.scene.space && stored.images.every(({ code }) => !code);
  if (unturned || stored.truncation === pool.truncation) return null;
  return `it was made at truncation ${stored.truncation}, and this site has ${pool.truncation}`;
}

export function toText(pool: Pool, saved: Saved): string {
  const [version, content] =
    "vector" in saved
      ? [VECTOR_VERSION, { sigma: saved.sigma, vector: Array.from(saved.vector) }]
      : [WEIGHTS_VERSION, { truncation: saved.truncation, images: saved.images }];
  const about = { format: FORMAT, version, name: saved.name, generator: pool.generator, space: saved.space };
  return `${JSON.stringify({ ...about, ...content, sorted: saved.sorted })}\n`;
}

const isPositive = (value: unknown): value is number =>
  typeof value === "number" && value > 0 && Number.isFinite(Math.fround(value));

export function readVector(level: Level, { sigma, vector }: Record<string, unknown>): Vector | null {
  const sound =
    isPositive(sigma) &&
    Array.isArray(vector) &&
    ("coordinates" in level || vector.length === level.steps.shape[0]) &&
    vector.every(Number.isFinite) &&
    Math.abs(vector.reduce((sum, value) => sum + value * value, 0) - 1) < 0.01;
  return sound ? { space: level.space, sigma, vector } : null;
}

function isSource(image: Record<string, unknown> | null): boolean {
  const { seed, code, class: label = 0 } = image ?? {};
  const named = code === undefined ? Number.isInteger(seed) : seed === undefined && typeof code === "string";
  return named && Number.isInteger(label);
}

const isWeightedImage = (image: Record<string, unknown> | null) =>
  isSource(image) && Number.isFinite(image?.weight);

/** A direction is whole without its sorting, so one that cannot be read is left out. */
function readSorted(sorted: unknown): Sorted | undefined {
  const { truncation, left, right } = (sorted ?? {}) as Record<string, unknown>;
  const isSide = (side: unknown): side is Source[] =>
    Array.isArray(side) && side.length > 0 && side.length <= MOST_SORTED && side.every(isSource);
  return isPositive(truncation) && isSide(left) && isSide(right) ? { truncation, left, right } : undefined;
}

function readWeights({ space }: Level, { truncation, images }: Record<string, unknown>): Weights | null {
  if (!isPositive(truncation) || !Array.isArray(images)) return null;
  if (images.length > 2 * MOST_SORTED || !images.every(isWeightedImage)) return null;
  const sum = images.reduce((total, { weight }) => total + weight, 0);
  const size = images.reduce((total, { weight }) => total + Math.abs(weight), 0);
  return Math.abs(sum) < BALANCE * size ? { space, truncation, images } : null;
}

/** Throws the end of a sentence that begins with the file's name. */
export function fromText(pool: Pool, text: string): Saved {
  let file: Record<string, unknown> | null = null;
  try {
    file = JSON.parse(text);
  } catch {
    // Reported below, as any other foreign file is.
  }
  if (file?.format !== FORMAT) throw new Error("is damaged, or is not a direction from the Compass.");
  const { name, version, space } = file;
  if (version !== VECTOR_VERSION && version !== WEIGHTS_VERSION) {
    throw new Error("was saved by another version of walkatlas.");
  }
  if (file.generator !== pool.generator) {
    throw new Error("was made with another generator, and would mean nothing in this one.");
  }
  const level = levelIn(pool, space);
  if (!level) throw new Error("is a direction in a layer that this site does not offer.");
  const stored = version === VECTOR_VERSION ? readVector(level, file) : readWeights(level, file);
  if (!stored || typeof name !== "string" || !name.trim()) throw new Error("is damaged. Export it again.");
  return { ...stored, sorted: readSorted(file.sorted), name: name.trim().slice(0, LONGEST_NAME).trim() };
}

/** One entry for each direction, so that two tabs never overwrite each other's. */
const prefix = (pool: Pool) => `walkatlas/${pool.generator}/`;

function storedNames(pool: Pool): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(pool)));
  return keys.map((key) => key.slice(prefix(pool).length)).sort((a, b) => a.localeCompare(b));
}

/** Those in this site's levels. Another site of the same generator may have saved some in other layers. */
export function listSaved(pool: Pool): Saved[] {
  const usable = (name: string) => {
    try {
      const saved = fromText(pool, localStorage.getItem(prefix(pool) + name) ?? "");
      // It is opened and deleted by its name.
      return saved.name === name ? [saved] : [];
    } catch {
      return [];
    }
  };
  try {
    return storedNames(pool).flatMap(usable);
  } catch {
    // The browser refuses storage; `save` says so when it matters.
    return [];
  }
}

/** Gives the name that it is kept under, which is numbered if another direction has it. Throws if storage fails. */
export function save(pool: Pool, saved: Saved): string {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${saved.name.slice(0, LONGEST_NAME - 5)} ${number}` : saved.name;
    const text = toText(pool, { ...saved, name });
    if ((localStorage.getItem(prefix(pool) + name) ?? text) !== text) continue;
    localStorage.setItem(prefix(pool) + name, text);
    return name;
  }
}

export const forget = (pool: Pool, name: string) => localStorage.removeItem(prefix(pool) + name);
