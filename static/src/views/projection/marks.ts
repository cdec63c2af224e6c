import type { Study } from "../../data/study";
import { rowOf } from "../../data/walks";
import type { Raster } from "../../draw/raster";
import type { Scene } from "../scene";
import type { Layout } from "./layout";

/** The margins of a plot leave room for no more. */
const LARGEST = 10;

/** Draws the walks: faded outside the selection, and styled by the attribute in focus or by class. */
export function drawWalks(
  raster: Raster,
  study: Study,
  scene: Scene,
  { points, bounds, zoom }: Layout,
): void {
  const { shown, selection, focus, palette, walks, state, limit } = scene;
  const area = (bounds.right - bounds.left) * (bounds.bottom - bounds.top);
  const spacing = Math.sqrt((area * zoom) / Math.max(1, shown.walks.length));
  const dot = raster.stamp(Math.min(4, Math.max(1, 0.15 * spacing)));
  const opacity = Math.min(0.8, Math.max(0.2, spacing / 8));
  const each = (among: Uint32Array, draw: (walk: number, cell: number) => void) => {
    for (let i = 0; i < among.length; i++) {
      const walk = among[i];
      if (points[2 * walk] >= 0) draw(walk, raster.cell(points[2 * walk], points[2 * walk + 1]));
    }
  };

  raster.pixels.fill(palette.paper);
  if (selection) each(shown.walks, (_, cell) => raster.press(dot, cell, palette.faded, 0.8));
  const lit = (selection ?? shown).walks;
  if (focus === null) {
    const classOf = state.plain ? null : study.classOf;
    const { classes } = palette;
    const plain = selection ? palette.ink : palette.mark;
    each(lit, (walk, cell) =>
      raster.press(dot, cell, classOf ? classes[classOf[walk] % classes.length] : plain, opacity),
    );
    return;
  }
  const values = rowOf(walks.values, study.names.length, focus);
  const r2 = rowOf(walks.r2, study.names.length, focus);
  const largest = Math.min(LARGEST, Math.max(2.5, 0.36 * spacing));
  const thickest = Math.min(2, largest / 4);
  each(lit, (walk, cell) => {
    // Area, not radius, follows the size of the slope.
    const radius = largest * Math.max(0.2, Math.sqrt(Math.abs(values[walk]) / limit));
    const stamp = raster.stamp(radius, thickest * r2[walk] * r2[walk]);
    const colour = values[walk] < 0 ? palette.falling : values[walk] > 0 ? palette.rising : palette.mark;
    raster.press(stamp, cell, colour, opacity + 0.15);
  });
}
