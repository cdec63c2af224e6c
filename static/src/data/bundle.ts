// The records of a site, as docs/bundle.md describes them. K attributes, N walks, T steps, P distances.

export interface Column {
  dtype: "float32" | "uint32" | "uint16" | "uint8";
  shape: number[];
  shards: string[];
}

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Scorer {
  name: string;
  kind: string;
  role: "both" | "judge" | "train";
  model: string | null;
}

export interface Attribute {
  name: string;
  scorer: number;
  mean: number;
  sd: number;
  prompts: string[];
}

export interface Training {
  /** Null for the author's own labels. */
  scorer: number | null;
  attribute: string;
  circular: boolean;
  precision: number;
  recall: number;
  f1: number;
  /** For a direction from photos: whether it did no better than chance on those held out. */
  chance?: boolean;
}

export interface Direction {
  name: string;
  method: string;
  origin: string;
  unsupervised: boolean;
  space: string;
  layers: number[] | null;
  /** Null for a path, which sets its own. */
  centre: "neutral" | "origin" | "code" | null;
  unit: "sigma" | "raw";
  t: number[];
  orthogonal_to: { name: string; cosine: number }[];
  training: Training | null;
  stride: number;
  outside: number[];
  target: number | null;
  lead: number | null;
  subject: number | null;
  summary: {
    target_effect: Estimate;
    trending: Estimate;
    attributes_moved: Estimate;
    consistency: Estimate;
    informativeness: Estimate;
    expected_moved: number;
  };
  companions: number[];
  detail: string;
  findings: string;
}

export interface Index {
  /** True when the walks were computed elsewhere, so that little is known of the generator. */
  supplied?: boolean;
  title: string;
  description: string | null;
  generator: {
    architecture: string;
    width: number;
    height: number;
    truncation: number;
    feature_layer: string | null;
  };
  scorers: Scorer[];
  attributes: Attribute[];
  distances: { name: string; typical: number }[];
  agreement: { attribute: string; scorers: [number, number]; pearson: number; spearman: number }[];
  thresholds: { r2: number; effect: number };
  filter: { rules: { attribute: string; min: number | null; max: number | null }[]; dropped: number } | null;
  population: { count: number; correlations: Column };
  walks: {
    count: number;
    steps: number;
    source: "seeds" | "file" | "photos";
    classes: string[];
    columns: { id: Column; class?: Column; start: Column };
  };
  directions: Direction[];
  overview: string;
}

export interface Pictures {
  walks: number;
  steps: number[];
  width: number;
  height: number;
  columns: number;
  walks_per_sheet: number;
  sheets: string[];
}

/** That a walk's starting score for an attribute is greater than the threshold, or is not. */
export interface Condition {
  attribute: number;
  above: boolean;
  threshold: number;
}

export type Shape = "straight" | "saturates" | "turns";

/** What one direction does to each attribute: lists of K. */
export interface Effects
  extends Record<"effect" | "low" | "high" | "r2" | "rising" | "falling" | "salient", number[]> {
  side_effect: boolean[];
  expected: number[];
  added: number[];
  added_low: number[];
  added_high: number[];
  shape: Shape[];
}

export interface Detail {
  attributes: Effects;
  columns: Record<"lines" | "slope" | "effect" | "r2" | "projection", Column> & { distances?: Column };
  ranges: [number, number][];
  projection: string;
  pictures: Pictures | null;
}
