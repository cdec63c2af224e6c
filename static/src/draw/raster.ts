// Marks are blended straight into pixels: a canvas path costs microseconds a mark, and there can be millions.

import { clamp } from "../numbers";

const MAX_RATIO = 2;
const DENSE = 100_000;

let fixedRatio: number | undefined;

/** For drawing into a file. It holds for this script alone, so the page's own plots are not changed. */
export function fixPixelRatio(ratio: number): void {
  fixedRatio = ratio;
}

/** Pixels to a CSS pixel. It is capped because phones refuse large canvases, and a dense plot gains nothing. */
export const pixelRatio = (marks: number) =>
  fixedRatio ?? (marks > DENSE ? 1 : Math.min(devicePixelRatio, MAX_RATIO));

/** `over` laid on `under` with an opacity from 0 to 256. Red and blue share one multiplication. */
export function blend(under: number, over: number, opacity: number): number {
  const rest = 256 - opacity;
  const outer = (Math.imul(under & 0xff00ff, rest) + Math.imul(over & 0xff00ff, opacity)) >>> 8;
  const green = ((under & 0xff00) * rest + (over & 0xff00) * opacity) >>> 8;
  return 0xff000000 | (outer & 0xff00ff) | (green & 0xff00);
}

/** A disc as offsets from its centre pixel, each with the share of it that is covered. */
interface Stamp {
  offsets: Int32Array;
  cover: Float32Array;
}

const OUTLINED_FILL = 0.3;
const unit = (value: number) => clamp(value, 0, 1);

/** An opaque block of pixels. Lengths are in its own pixels unless they are said to be in CSS pixels. */
export class Raster {
  readonly width: number;
  readonly height: number;
  readonly image: ImageData;
  readonly pixels: Int32Array;
  private readonly stamps = new Map<number, Stamp>();

  constructor(
    cssWidth: number,
    cssHeight: number,
    readonly ratio: number,
  ) {
    this.width = Math.max(1, Math.round(cssWidth * ratio));
    this.height = Math.max(1, Math.round(cssHeight * ratio));
    this.image = new ImageData(this.width, this.height);
    this.pixels = new Int32Array(this.image.data.buffer);
  }

  /** The pixel under a point given in CSS pixels. */
  cell(x: number, y: number): number {
    return ((y * this.ratio) | 0) * this.width + ((x * this.ratio) | 0);
  }

  /** A disc, in CSS pixels. With an outline, its inside is pale. */
  stamp(radius: number, outline?: number): Stamp {
    const quarters = Math.round(4 * radius * this.ratio);
    const eighths = outline === undefined ? -1 : Math.round(8 * outline * this.ratio);
    const key = quarters * 1024 + eighths;
    const known = this.stamps.get(key);
    if (known) return known;
    const reach = Math.ceil(quarters / 4);
    const offsets: number[] = [];
    const cover: number[] = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) {
        const depth = quarters / 4 + 0.5 - Math.hypot(x, y);
        if (depth <= 0.05) continue;
        const pale = eighths < 0 ? 0 : (1 - OUTLINED_FILL) * unit(depth - eighths / 8);
        offsets.push(y * this.width + x);
        cover.push(unit(depth) - pale);
      }
    }
    const stamp = { offsets: Int32Array.from(offsets), cover: Float32Array.from(cover) };
    this.stamps.set(key, stamp);
    return stamp;
  }

  /** Nothing is clipped: the caller leaves a margin as wide as the stamp. */
  press({ offsets, cover }: Stamp, cell: number, colour: number, opacity: number): void {
    const { pixels } = this;
    const strength = 256 * opacity;
    for (let i = 0; i < offsets.length; i++) {
      const at = cell + offsets[i];
      pixels[at] = blend(pixels[at], colour, (cover[i] * strength) | 0);
    }
  }

  rectangle(x0: number, y0: number, x1: number, y1: number, colour: number): void {
    for (let y = y0; y < y1; y++) this.pixels.fill(colour, y * this.width + x0, y * this.width + x1);
  }

  /** Gives `canvas` this width and `rows` times this height, if it has not got them. */
  fit(canvas: HTMLCanvasElement, rows = 1): void {
    if (canvas.width === this.width && canvas.height === this.height * rows) return;
    canvas.width = this.width;
    canvas.height = this.height * rows;
  }

  show(canvas: HTMLCanvasElement, row = 0): void {
    canvas.getContext("2d")?.putImageData(this.image, 0, row * this.height);
  }
}
