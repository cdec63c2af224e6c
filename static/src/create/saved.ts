// Directions that a reader has saved: their file format, and their place in the browser's storage.

import { levelIn, type Pool } from "./records";

const FORMAT = "walkatlas direction";
const VERSION = 1;
export const LONGEST_NAME = 80;

export interface Vector {
  space: string;
  /** The standard deviation of the pool along it. */
  sigma: number;
  /** [D], of unit length. */
  vector: ArrayLike<number>;
}

export interface Saved extends Vector {
  name: string;
}

export function toText(pool: Pool, { name, space, sigma, vector }: Saved): string {
  const about = { format: FORMAT, version: VERSION, name, generator: pool.generator, space };
  return `${JSON.stringify({ ...about, sigma, vector: Array.from(vector) })}\n`;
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
  if (file.version !== VERSION) throw new Error("was saved by another version of walkatlas.");
  if (file.generator !== pool.generator) {
    throw new Error("was made with another generator, and would mean nothing in this one.");
  }
  const { name, space, sigma, vector } = file;
  const level = levelIn(pool, space);
  if (!level) throw new Error("is a direction in a layer that this site does not offer.");
  const sound =
    typeof name === "string" &&
    name.trim() &&
    typeof sigma === "number" &&
    sigma > 0 &&
    Number.isFinite(Math.fround(sigma)) &&
    Array.isArray(vector) &&
    vector.length === level.steps.shape[0] &&
    vector.every(Number.isFinite) &&
    Math.abs(vector.reduce((sum, value) => sum + value * value, 0) - 1) < 0.01;
  if (!sound) throw new Error("is damaged. Export it again.");
  return { name: name.trim().slice(0, LONGEST_NAME).trim(), space: level.space, sigma, vector };
}

/** One entry for each direction, so that two tabs never overwrite each other's. */
const prefix = (pool: Pool) => `walkatlas/${pool.generator}/`;

function storedNames(pool: Pool): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(pool)));
  return keys.map((key) => key.slice(prefix(pool).length)).sort((a, b) => a.localeCompare(b));
}

/** Those that this site can use. Another site of the same generator may have saved some in other layers. */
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
