import { decode } from "@msgpack/msgpack";
import { fromBase64 } from "./base64";
import type { Column } from "./bundle";
import { damaged, deliver, runScript } from "./scripts";

const FORMAT = 1;
const ARRAYS = { float32: Float32Array, uint32: Uint32Array, uint16: Uint16Array, uint8: Uint8Array };

export type Numbers = Float32Array | Uint32Array | Uint16Array | Uint8Array;

declare global {
  interface Window {
    walkatlasRecord?: (name: string, base64: string) => void;
  }
}

/** Runs a record's script twin and gives the text it carries. */
function runTwin(path: string): Promise<string> {
  window.walkatlasRecord ??= (_name, base64) => deliver(base64);
  return runScript<string>(path);
}

const twinPath = (root: string, name: string) => `${root}data/${name}.js`;

export async function loadRecord<T>(root: string, name: string): Promise<T> {
  const path = twinPath(root, name);
  const text = await runTwin(path);
  let record: { format?: unknown } | null;
  try {
    record = decode(fromBase64(text)) as typeof record;
  } catch {
    throw damaged(path);
  }
  if (typeof record?.format !== "number") throw damaged(path);
  if (record.format !== FORMAT) {
    throw new Error(`The file ${path} has format ${record.format}, but this viewer reads format ${FORMAT}.`);
  }
  return record as T;
}

export async function loadColumn<T extends Numbers>(
  root: string,
  column: Column,
  shardLoaded?: () => void,
): Promise<T> {
  const shards = await Promise.all(
    column.shards.map((name) => loadRecord<{ data?: Uint8Array }>(root, name).finally(shardLoaded)),
  );
  const Typed = ARRAYS[column.dtype];
  const size = column.shape.reduce((product, length) => product * length, Typed.BYTES_PER_ELEMENT);
  const parts = shards.map(({ data }) => (data instanceof Uint8Array ? data : new Uint8Array()));
  if (parts.reduce((sum, part) => sum + part.length, 0) !== size) {
    throw damaged(column.shards.map((name) => twinPath(root, name)).join(" or "));
  }
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return new Typed(bytes.buffer) as T;
}
