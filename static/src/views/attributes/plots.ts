import type { Study } from "../../data/study";
import { rowOf, type Walks } from "../../data/walks";
import { countBars, drawBars } from "../../draw/histogram";
import { type Area, LinePainter, type Lines } from "../../draw/lines";
import { type Inks, oneInk, type Palette, signInks } from "../../draw/palette";
import { pixelRatio, Raster } from "../../draw/raster";
import type { Selection } from "../../state/selection";
import type { Scene } from "../scene";

/** The height of a row, in CSS pixels. */
export const ROW = 50;
/** Where its plots lie, under its name. */
export const PLOTS = { top: 18, height: 25 };
const KEPT_ROWS = 120;

/** Where a row's lines and histogram lie across its plots, in CSS pixels. */
export function columnsOf(width: number) {
  const gap = 26;
  const split = Math.round(0.44 * (width - gap));
  return { lines: [0, Math.max(1, split)], bars: [split + gap, Math.max(split + gap + 1, width)] };
}

/** Draws one attribute's lines and histogram at a time, keeping the layer of all walks for rows seen lately. */
export class RowPlots {
  readonly raster: Raster;
  private readonly painter: LinePainter;
  private readonly bars: Area;
  private readonly backdrops = new Map<number, { pixels: Int32Array; peak: number }>();

  constructor(
    private readonly study: Study,
    private readonly walks: Walks,
    private readonly shown: Selection,
    private readonly palette: Palette,
    width: number,
  ) {
    const ratio = pixelRatio(20 * shown.walks.length);
    const area = ([left, right]: number[]): Area => ({
      left: Math.round(left * ratio),
      top: Math.round(PLOTS.top * ratio),
      width: Math.floor((right - left) * ratio),
      height: Math.round(PLOTS.height * ratio),
    });
    const columns = columnsOf(width);
    this.raster = new Raster(width, ROW, ratio);
    this.painter = new LinePainter(this.raster, area(columns.lines));
    this.bars = area(columns.bars);
  }

  draw(k: number, { selection, chosen, limit }: Scene): void {
    const { walks, palette, raster } = this;
    const K = this.study.names.length;
    const values = rowOf(walks.values, K, k);
    const lines: Lines = { values: rowOf(walks.lines, K, k), steps: this.study.walks.steps, signs: values };
    // A constant score neither rises nor falls.
    const signs = values.some(Boolean) ? signInks(palette) : oneInk(palette.mark);
    const layer = (among: Uint32Array, inks: Inks, scale?: number) => {
      const counts = countBars(values, among, limit);
      const peak = scale ?? Math.max(...counts);
      this.painter.draw(lines, among, inks);
      drawBars(raster, this.bars, counts, peak, inks);
      return peak;
    };

    const key = selection ? -1 - k : k;
    let backdrop = this.backdrops.get(key);
    if (!backdrop) {
      this.clear();
      const peak = layer(this.shown.walks, selection ? oneInk(palette.faded) : signs);
      backdrop = { pixels: raster.pixels.slice(), peak };
      if (this.backdrops.size >= KEPT_ROWS) this.backdrops.clear();
      this.backdrops.set(key, backdrop);
    }
    raster.pixels.set(backdrop.pixels);
    if (selection) layer(selection.fits[k], signs, backdrop.peak);
    if (chosen !== null) this.painter.trace(lines, chosen, palette.ink);
  }

  /** Leaves the histogram's baseline and its zero. */
  private clear(): void {
    const { raster, palette } = this;
    const { left, top, width, height } = this.bars;
    const zero = left + Math.round(width / 2);
    raster.pixels.fill(palette.paper);
    raster.rectangle(left, top + height, left + width, top + height + 1, palette.faded);
    raster.rectangle(zero - 1, top, zero, top + height, palette.faded);
  }
}
