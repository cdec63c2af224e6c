// The records of these pages, as docs/compass.md describes them. N counts images, and K attributes.

import type { Column, Pictures } from "../data/bundle";

declare module "../data/bundle" {
  interface Index {
    compass?: string;
    sliders?: string;
    live?: string;
  }
}

export interface Gallery {
  ids: number[];
  walked: number;
  labels: number[] | null;
  classes: string[];
  pictures: Pictures;
  latents: { space: string; points: Column } | null;
}

export type LevelName = "scene" | "detail";

export interface Level {
  space: string;
  /** [N, D] */
  bytes: Column;
  steps: Column;
}

export interface Pool extends Gallery {
  generator: string;
  /** [N, K] */
  scores: Column;
  levels: { scene: Level; detail?: Level };
}

export interface Move {
  space: string;
  rows: number[] | null;
  /** [N or 1, T, R, D] */
  offsets: Column;
}

export interface Sliders extends Gallery {
  shown: number[];
  moves: Move[] | null;
  grid: { steps: number; pictures: Pictures } | null;
}

export interface Live {
  size: number;
  parts: Record<string, { start: number; rows: number; size: number }>;
  worker: Column;
  wasm: Column;
  model: Column;
}
