import type { Column, Index } from "./bundle";
import { loadColumn, loadRecord, type Numbers } from "./records";

/** A site's index with what every view needs beside it. It never changes, so explorers can share it. */
export interface Study extends Index {
  /** The site's folder relative to the page: empty, or ending in a slash. */
  root: string;
  /** [N] Each walk's seed, or its row in the file of latents. */
  ids: Uint32Array;
  /** [N] Each walk's position in `walks.classes`. */
  classOf: Uint16Array | null;
  /** [K] Attribute names, with the scorer added where two scorers use the same name. */
  names: string[];
  /** Loads a record once, for everything that asks. It is kept, so this is not for shards. */
  record<T>(name: string): Promise<T>;
  /** Likewise for a column that is small beside a direction's walks. */
  column<T extends Numbers = Float32Array>(column: Column): Promise<T>;
}

function distinctNames({ attributes, scorers }: Index): string[] {
  const uses = new Map<string, number>();
  for (const { name } of attributes) uses.set(name, (uses.get(name) ?? 0) + 1);
  return attributes.map(({ name, scorer }) =>
    uses.get(name) === 1 ? name : `${name} (${scorers[scorer].name})`,
  );
}

export async function loadStudy(root: string, name: string): Promise<Study> {
  const index = await loadRecord<Index>(root, name);
  const { columns } = index.walks;
  const [ids, classOf] = await Promise.all([
    loadColumn<Uint32Array>(root, columns.id),
    columns.class ? loadColumn<Uint16Array>(root, columns.class) : null,
  ]);
  const kept = new Map<unknown, Promise<unknown>>();
  function once<T>(key: unknown, load: () => Promise<T>) {
    if (!kept.has(key)) kept.set(key, load());
    return kept.get(key) as Promise<T>;
  }
  return {
    ...index,
    root,
    ids,
    classOf,
    names: distinctNames(index),
    record: (name) => once(name, () => loadRecord(root, name)),
    column: (column) => once(column, () => loadColumn(root, column)),
  };
}

export const isZeroShot = (study: Study, attribute: number) =>
  study.scorers[study.attributes[attribute].scorer].kind === "zero-shot";
