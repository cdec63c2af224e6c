import { scaleLinear, scalePow } from "d3-scale";
import { rowOf, type Walks } from "../../data/walks";
import { type Inks, oneInk, type Palette, paleInks, signInks } from "../../draw/palette";
import { boundsOf } from "../../draw/plot";
import { pixelRatio, Raster } from "../../draw/raster";
import { pointRadius, Scatter } from "../../draw/scatter";
import { memo } from "../../memo";
import type { Selection } from "../../state/selection";
import type { Size } from "../../ui/dom";
import { type Hit, REACH } from "../preview";
import type { Scene } from "../scene";

const INSET = 5;

/** The fits of one direction laid out at one size. Each layer is kept, so a frame redraws only the top one. */
export class FitPoints {
  readonly x;
  readonly y;
  readonly bounds;
  private readonly raster: Raster;
  private readonly scatter: Scatter;
  /** [K, N] The pixel of each fit. */
  private readonly cells: Uint32Array;
  private readonly attributes: number;
  /** Reused, because a new copy in every frame of a drag would bring pauses to collect them. */
  private readonly selectionLayer: Int32Array;

  constructor(
    private readonly walks: Walks,
    limit: number,
    size: Size,
  ) {
    this.bounds = boundsOf(size);
    const { left, top, right, bottom } = this.bounds;
    const { values, r2 } = walks;
    this.x = scaleLinear([-limit, limit], [left + INSET, right - INSET]);
    // Squared, which doubles the room near 1, where the trends are.
    this.y = scalePow([0, 1], [bottom - INSET, top + INSET]).exponent(2);
    this.raster = new Raster(size.width, size.height, pixelRatio(values.length));
    this.scatter = new Scatter(this.raster);
    this.selectionLayer = new Int32Array(this.raster.pixels.length);
    this.attributes = walks.ranges.length;
    const [x0, dx, y0, dy] = this.affine();
    this.cells = new Uint32Array(values.length);
    for (let i = 0; i < values.length; i++)
      this.cells[i] = this.raster.cell(x0 + dx * values[i], y0 + dy * r2[i] * r2[i]);
  }

  draw(canvas: HTMLCanvasElement, { shown, focus, palette }: Scene, selection: Selection | null): void {
    const { raster } = this;
    const inks = signInks(palette);
    if (selection) raster.pixels.set(this.selected(shown, selection, palette, focus !== null));
    else raster.pixels.set(focus === null ? this.coloured(shown, palette) : this.faded(shown, palette));
    if (focus !== null) {
      const radius = pointRadius(shown.walks.length) + 0.3;
      if (selection) this.oneAttribute(focus, shown, radius, oneInk(palette.mark), 0.5);
      this.oneAttribute(focus, selection ?? shown, radius, inks, 0.75);
    }
    raster.fit(canvas);
    raster.show(canvas);
  }

  /** The fit nearest a point, among one attribute's or all. */
  nearest(px: number, py: number, { fits }: Selection, only: number | null): Hit | null {
    const [x0, dx, y0, dy] = this.affine();
    let best: Hit | null = null;
    let least = REACH ** 2;
    for (const attribute of only === null ? fits.keys() : [only]) {
      const values = rowOf(this.walks.values, this.attributes, attribute);
      const r2 = rowOf(this.walks.r2, this.attributes, attribute);
      const among = fits[attribute];
      for (let i = 0; i < among.length; i++) {
        const walk = among[i];
        const across = x0 + dx * values[walk] - px;
        const down = y0 + dy * r2[walk] * r2[walk] - py;
        if (across * across + down * down >= least) continue;
        least = across * across + down * down;
        best = { walks: this.walks, walk, attribute };
      }
    }
    return best;
  }

  /** The scales as plain numbers, for loops over every fit. The upright one is of R² squared. */
  private affine() {
    const { x, y } = this;
    return [x(0), x(1) - x(0), y(0), y(1) - y(0)];
  }

  private readonly coloured = memo((shown: Selection, palette: Palette) => {
    this.raster.pixels.fill(palette.paper);
    return this.allAttributes(shown, signInks(palette), 0.3).slice();
  });

  private readonly faded = memo((shown: Selection, palette: Palette) => {
    this.raster.pixels.fill(palette.paper);
    return this.allAttributes(shown, oneInk(palette.faded), 0.55).slice();
  });

  private readonly selected = memo(
    (shown: Selection, selection: Selection, palette: Palette, pale: boolean) => {
      this.raster.pixels.set(this.faded(shown, palette));
      this.selectionLayer.set(
        this.allAttributes(selection, pale ? paleInks(palette) : signInks(palette), 0.5),
      );
      return this.selectionLayer;
    },
  );

  private allAttributes({ fits }: Selection, inks: Inks, opacity: number): Int32Array {
    for (const [k, walks] of fits.entries()) this.scatter.add(rowOf(this.cells, this.attributes, k), walks);
    const count = fits.reduce((sum, walks) => sum + walks.length, 0);
    // A small selection keeps nearly the size of the cloud it is part of, so that it does not look like more.
    const radius = Math.min(pointRadius(count), pointRadius(this.cells.length) + 0.5);
    this.scatter.draw(radius, inks, this.x(0), this.cells.length > 1000 ? opacity : 0.7);
    return this.raster.pixels;
  }

  private oneAttribute(k: number, { fits }: Selection, radius: number, inks: Inks, opacity: number): void {
    this.scatter.add(rowOf(this.cells, this.attributes, k), fits[k]);
    this.scatter.draw(radius, inks, this.x(0), opacity);
  }
}
