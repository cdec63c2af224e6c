import type { Inks } from "./palette";
import type { Raster } from "./raster";

/** The radius, in CSS pixels, at which this many points still read as a cloud. */
export const pointRadius = (count: number) =>
  count > 60_000 ? 0.5 : count > 15_000 ? 1 : count > 2000 ? 1.4 : count > 400 ? 1.9 : 2.5;

/** Counts points into pixels and then draws each pixel once, so that millions cost little more than a pass. */
export class Scatter {
  private readonly counts: Uint32Array;

  constructor(private readonly raster: Raster) {
    this.counts = new Uint32Array(raster.pixels.length);
  }

  /** Counts the chosen walks, given the pixel of every walk's point. */
  add(cells: Uint32Array, walks: Uint32Array): void {
    const { counts } = this;
    for (let i = 0; i < walks.length; i++) counts[cells[walks[i]]]++;
  }

  /** Draws and forgets what was counted. Points left of `middle`, in CSS pixels, are falling. */
  draw(radius: number, inks: Inks, middle: number, opacity: number): void {
    const { counts, raster } = this;
    const { width, height } = raster;
    const stamp = raster.stamp(radius);
    const split = middle * raster.ratio;
    // Opacity follows the logarithm of the count, so that both a lone fit and the shape of a crowd show.
    const tones = Float32Array.from(
      { length: 256 },
      (_, n) => opacity + ((1 - opacity) * Math.log2(n || 1)) / 8,
    );
    for (let y = 0, cell = 0; y < height; y++) {
      for (let x = 0; x < width; x++, cell++) {
        const count = counts[cell];
        if (count) raster.press(stamp, cell, inks[x < split ? 0 : 1], tones[Math.min(count, 255)]);
      }
    }
    counts.fill(0);
  }
}
