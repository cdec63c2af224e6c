import { LINE_TOP } from "../data/walks";
import type { Inks } from "./palette";
import { blend, type Raster } from "./raster";

/** A part of a raster, in its pixels. */
export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** [N, T] values from 0 to LINE_TOP, with [N] numbers whose signs choose each line's ink. */
export interface Lines {
  values: Uint16Array;
  steps: number;
  signs: Float32Array | null;
}

const FINE_BITS = 6;
const MANY = 1000;
/** In a larger crowd one line is too faint to see, so an even sample draws the same picture. */
const MOST = 4000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * Draws superimposed lines. Segments are first counted by the levels of their two ends, and each pair of
 * levels is then drawn once.
 */
export class LinePainter {
  private bins = new Uint32Array();
  /** Falling and rising weight of each pixel, column by column. */
  private readonly weights: Float32Array;
  /** The distance between columns; the spare pixel takes the soft edge of the lowest line. */
  private readonly stride: number;

  constructor(
    private readonly raster: Raster,
    private readonly area: Area,
  ) {
    this.stride = area.height + 1;
    this.weights = new Float32Array(2 * area.width * this.stride);
  }

  draw(lines: Lines, walks: Uint32Array, inks: Inks): void {
    if (!walks.length) return;
    const bits = walks.length > MANY ? FINE_BITS - 1 : FINE_BITS;
    const size = (lines.steps - 1) << (2 * bits + 1);
    if (this.bins.length < size) this.bins = new Uint32Array(size);
    const crowd = Math.min(walks.length, MOST);
    this.count(lines, walks, crowd, bits);
    const { bins } = this;
    const mask = (1 << bits) - 1;
    for (let bin = 0; bin < size; bin++) {
      if (!bins[bin]) continue;
      const from = (((bin >> (bits + 1)) & mask) + 0.5) / (mask + 1);
      const to = (((bin >> 1) & mask) + 0.5) / (mask + 1);
      this.segment(bin >> (2 * bits + 1), lines.steps, from, to, bin & 1, bins[bin]);
      bins[bin] = 0;
    }
    this.paint(inks, crowd);
  }

  /** Draws one walk's line at full strength. */
  trace({ values, steps }: Lines, walk: number, colour: number): void {
    for (let step = 0, at = walk * steps; step < steps - 1; step++, at++) {
      this.segment(step, steps, values[at] / LINE_TOP, values[at + 1] / LINE_TOP, 0, this.raster.ratio);
    }
    this.paint([colour, colour], 1);
  }

  private count({ values, steps, signs }: Lines, walks: Uint32Array, crowd: number, bits: number): void {
    const { bins } = this;
    const shift = 16 - bits;
    const gap = walks.length / crowd;
    for (let i = 0; i < crowd; i++) {
      // A fixed gap could fall in step with the order of classes.
      const turn = i * GOLDEN;
      const walk = walks[((i + turn - (turn | 0)) * gap) | 0];
      const rising = signs ? +(signs[walk] >= 0) : 0;
      let at = walk * steps;
      let from = values[at] >> shift;
      for (let step = 0; step < steps - 1; step++) {
        const to = values[++at] >> shift;
        bins[(((((step << bits) | from) << bits) | to) << 1) | rising]++;
        from = to;
      }
    }
  }

  /** Adds one segment, whose ends are shares of the height, spread over the two nearest pixels of a column. */
  private segment(
    step: number,
    steps: number,
    from: number,
    to: number,
    rising: number,
    weight: number,
  ): void {
    const { weights, stride } = this;
    const { width, height } = this.area;
    const x0 = Math.round((step * width) / (steps - 1));
    const x1 = Math.round(((step + 1) * width) / (steps - 1));
    const fall = ((from - to) * (height - 1)) / (x1 - x0);
    let y = (1 - from) * (height - 1) + fall / 2;
    for (let x = x0; x < x1; x++, y += fall) {
      const row = y | 0;
      const at = 2 * (x * stride + row) + rising;
      const lower = (y - row) * weight;
      weights[at] += weight - lower;
      weights[at + 2] += lower;
    }
  }

  /** Turns the weights into colour. The larger the `crowd`, the more lines it takes to darken a pixel. */
  private paint([falling, rising]: Inks, crowd: number): void {
    const { weights, stride, raster } = this;
    const { left, top, width, height } = this.area;
    const perLine = Math.min(1, (0.16 * height) / crowd);
    for (let x = 0; x < width; x++) {
      for (let y = 0, at = 2 * x * stride; y < height; y++, at += 2) {
        const total = weights[at] + weights[at + 1];
        if (!total) continue;
        const colour = blend(falling, rising, ((256 * weights[at + 1]) / total) | 0);
        const opacity = (256 * Math.sqrt(Math.min(1, total * perLine)) * Math.min(1, total + 0.3)) | 0;
        const cell = (top + y) * raster.width + left + x;
        raster.pixels[cell] = blend(raster.pixels[cell], colour, opacity);
      }
    }
    weights.fill(0);
  }
}
