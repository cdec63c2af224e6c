import { oncePerKey } from "../memo";
import { type Column, DETAIL, type Direction, INDEX, type Index } from "./bundle";
import type { Check, Sizes } from "./checks";
import { loadColumn, loadRecord, loadWithin, type Numbers } from "./records";

/** A site's index with what every view needs beside it. It never changes, so explorers can share it. */
export interface Study extends Index {
  /** [N] Each walk's seed, or its row in the file of latents. */
  ids: Uint32Array;
  /** [N] Each walk's position in `walks.classes`. */
  classOf: Uint16Array | null;
  /** [K] Attribute names, with the scorer added where two scorers use the same name. */
  names: string[];
  /** Loads a record once, for everything that asks. It is kept, so this is not for shards. */
  record<T>(name: string, check: Check<T>): Promise<T>;
  /** Likewise for a column that is small beside a direction's walks. */
  column<T extends Numbers = Float32Array>(column: Column): Promise<T>;
  /** Keeps the walks of two directions for all pages, and no more, since one's can take a hundred megabytes. */
  recent: ReturnType<typeof oncePerKey>;
}

function distinctNames({ attributes, scorers }: Index): string[] {
  const uses = new Map<string, number>();
  for (const { name } of attributes) uses.set(name, (uses.get(name) ?? 0) + 1);
  return attributes.map(({ name, scorer }) =>
    uses.get(name) === 1 ? name : `${name} (${scorers[scorer].name})`,
  );
}

export async function loadStudy(name: string): Promise<Study> {
  const sizes: Sizes = {};
  const index = await loadRecord(name, INDEX, sizes);
  const { columns, classes } = index.walks;
  const [ids, classOf] = await Promise.all([
    loadColumn<Uint32Array>(columns.id),
    columns.class ? loadWithin<Uint16Array>(columns.class, 0, classes.length - 1) : null,
  ]);
  const once = oncePerKey();
  return {
    ...index,
    ids,
    classOf,
    names: distinctNames(index),
    recent: oncePerKey(2),
    record: (name, check) => once(name, () => loadRecord(name, check, { ...sizes })),
    column: (column) => once(column, () => loadColumn(column)),
  };
}

export const loadDetail = (study: Study, { detail }: Direction) => study.record(detail, DETAIL);

export const isZeroShot = (study: Study, attribute: number) =>
  study.scorers[study.attributes[attribute].scorer].kind === "zero-shot";
