// The findings and overview records, as docs/bundle.md describes them. D directions, M moved attributes.

import type { Column, Condition, Pictures, Shape } from "../data/bundle";
import type { Study } from "../data/study";

export interface Rule {
  attribute: number;
  conditions: Condition[];
  outcome: "rises" | "falls" | "does not rise" | "does not fall";
  support: number;
  confidence: number;
  base: number;
  effect: number;
  otherwise: number;
}

export interface Model {
  found: boolean;
  r2: number;
  rmse: number;
  mae: number;
}

export interface Interaction extends Model {
  attributes: [number, number];
  x: number[];
  y: number[];
  values: number[][];
}

export interface TreeNode {
  parent: number | null;
  conditions: Condition[];
  share: number;
  effect: number | null;
}

/** A model that was not `found` may lack its other keys. */
export interface Explanation {
  attribute: number;
  linear: Model & { mean: number; terms: { attribute: number; weight: number }[] };
  additive: Model & {
    mean: number;
    shapes: { attribute: number; x: number[]; y: number[] }[];
    interaction?: Interaction | null;
  };
  tree: Model & { nodes: TreeNode[] };
}

export interface Curve extends Record<"mean" | "low" | "high" | "line" | "smooth", number[]> {
  attribute: number;
  shape: Shape;
}

export interface Findings {
  moved: number[];
  columns: { correlations: Column; by_start: Column; by_class?: Column };
  curves: Curve[];
  held_out: number;
  explanations: Explanation[];
  rules: Rule[];
}

/** Something found about what one direction does to one attribute. */
export interface Finding {
  direction: number;
  attribute: number;
  conditions?: Condition[];
}

export interface Matched {
  attribute: number;
  change: number;
  too_weak: number[];
  directions: {
    direction: number;
    t: number;
    changes: number[];
    side: number;
    distances: number[];
    curve: { change: number[]; side: number[]; distances: number[][] };
  }[];
}

export type Figure = "target_effect" | "attributes_moved" | "consistency" | "informativeness";

export interface Baseline {
  count: number;
  walks: number;
  largest: number[];
  summary: Record<Figure, number[]>;
}

type Matrices = "effect" | "low" | "high" | "r2" | "expected" | "cosines" | "similarity";

export interface Overview {
  columns: Record<
    Matrices | "subject_effect" | "response" | "overall_response" | "ranking" | "thirds",
    Column
  >;
  counted: boolean[];
  resists: number;
  unreached: number[];
  samples: (Pictures | null)[];
  differences: Column[];
  matched: Matched[];
  groups: { name: string; directions: number[]; effect: number[]; sd: number[] }[];
  side_effects: (Finding & { declared: boolean })[];
  rules: (Rule & Finding)[];
  bent: (Finding & { shape: Shape })[];
  baseline: Baseline | null;
}

export const loadOverview = (study: Study) => study.record<Overview>(study.overview);
export const loadFindings = (study: Study, direction: number) =>
  study.record<Findings>(study.directions[direction].findings);

/** A column as a function from a position on each of its axes to the value there. */
export type Cells = (...at: number[]) => number;

export async function loadCells(study: Study, column: Column): Promise<Cells> {
  const values = await study.column(column);
  return (...at) => values[at.reduce((offset, position, axis) => offset * column.shape[axis] + position, 0)];
}

/** Some of the overview's columns, by name. */
export async function loadAcross<Name extends keyof Overview["columns"]>(study: Study, ...names: Name[]) {
  const { columns } = await loadOverview(study);
  const entries = await Promise.all(names.map(async (name) => [name, await loadCells(study, columns[name])]));
  return Object.fromEntries(entries) as Record<Name, Cells>;
}
