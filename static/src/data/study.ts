import type { Index } from "./bundle";
import { loadColumn, loadRecord } from "./records";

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
  return { ...index, root, ids, classOf, names: distinctNames(index) };
}

export const isZeroShot = (study: Study, attribute: number) =>
  study.scorers[study.attributes[attribute].scorer].kind === "zero-shot";
