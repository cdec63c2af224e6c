// Which walks get a thumbnail. The projection is cut into cells, and each shows one of the walks that lie in it.

import type { Pictures } from "../../data/bundle";
import { clamp } from "../../numbers";
import type { Layout } from "./layout";
import { mostSheets } from "./sheets";

export interface Tiling {
  /** The top left corner of each walk that has a thumbnail, in CSS pixels. */
  corners: Map<number, [left: number, top: number]>;
  width: number;
  height: number;
}

/** `ranks` are sets of walks. A cell takes the first walk that has pictures, of the first set that has one there. */
export function tile(
  { bounds, points, zoom, origin }: Layout,
  pictures: Pictures,
  ...ranks: Iterable<number>[]
): Tiling {
  const [across, down] = [bounds.right - bounds.left, bounds.bottom - bounds.top];
  const aspect = pictures.width / pictures.height;
  const wanted = clamp(Math.sqrt(across * down) / 7.5, 38, 64) * Math.sqrt(aspect);
  const columns = Math.max(1, Math.round(across / wanted));
  // Cells grow with the zoom and then divide, so that they stay with their walks meanwhile.
  const width = ((across / columns) * zoom) / Math.SQRT2 ** Math.floor(2 * Math.log2(zoom));
  const height = width / aspect;
  // The whole view has only whole cells.
  const rows = zoom > 1 ? Number.POSITIVE_INFINITY : Math.max(1, Math.floor(down / height));
  const [x0, y0] = [origin[0], origin[1] + (zoom > 1 ? 0 : (down - rows * height) / 2)];
  const most = mostSheets(pictures);
  const corners: Tiling["corners"] = new Map();
  const [taken, sheets] = [new Set<string>(), new Set<number>()];
  for (const rank of ranks) {
    for (const walk of rank) {
      if (walk >= pictures.walks || !(points[2 * walk] >= 0)) continue;
      const sheet = Math.floor(walk / pictures.walks_per_sheet);
      if (sheets.size === most && !sheets.has(sheet)) continue;
      const [column, row] = [
        Math.floor((points[2 * walk] - x0) / width),
        clamp(Math.floor((points[2 * walk + 1] - y0) / height), 0, rows - 1),
      ];
      if (taken.has(`${column},${row}`)) continue;
      taken.add(`${column},${row}`);
      sheets.add(sheet);
      corners.set(walk, [x0 + column * width, y0 + row * height]);
    }
  }
  return { corners, width, height };
}

export function tileAt({ corners, width, height }: Tiling, x: number, y: number): number | null {
  for (const [walk, [left, top]] of corners) {
    if (x >= left && x < left + width && y >= top && y < top + height) return walk;
  }
  return null;
}
