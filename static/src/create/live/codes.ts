import type { Study } from "../../data/study";
import type { Gallery, Live } from "../records";
import type { Code } from "./messages";

export interface Offset {
  space: string;
  /** [D] for every row alike, or [R, D]. */
  values: ArrayLike<number>;
  times: number;
  /** The rows of W that it applies to; by default, all. */
  rows?: number[] | null;
}

function add({ parts }: Live, code: Float32Array, { space, values, times, rows: chosen }: Offset): void {
  const { start, rows, size } = parts[space];
  for (let row = 0; row < rows; row++) {
    if (chosen && !chosen.includes(row)) continue;
    const from = values.length > size ? row * size : 0;
    for (let i = 0; i < size; i++) code[start + row * size + i] += times * values[from + i];
  }
}

/** The generator's input for one of a gallery's images, moved by `offsets`, and in another class if one is given. */
export async function mixedCode(
  study: Study,
  live: Live,
  { latents, labels }: Gallery,
  image: number,
  offsets: Offset[],
  label: number | null = null,
): Promise<Code> {
  const values = new Float32Array(live.size);
  if (latents) {
    const [, rows, size] = latents.points.shape;
    const own = (await study.column(latents.points)).subarray(image * rows * size, (image + 1) * rows * size);
    add(live, values, { space: latents.space, values: own, times: 1 });
  }
  for (const offset of offsets) add(live, values, offset);
  return { values, label: label ?? labels?.[image] ?? 0 };
}
