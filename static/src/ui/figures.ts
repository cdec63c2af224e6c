// The figures that sum a direction up, in the order in which they are always given. A weak direction can look
// distinct, so attributes moved follows strength.

import { fixed, percent, signed } from "./words";

export const FIGURES = [
  { key: "target_effect", title: "Strength", write: (value: number) => signed(value) },
  { key: "attributes_moved", title: "Attributes moved", write: (value: number) => fixed(value, 1) },
  { key: "consistency", title: "Consistency", write: (value: number) => fixed(value) },
  { key: "informativeness", title: "Informativeness", write: percent },
] as const;

export type Figure = (typeof FIGURES)[number];
