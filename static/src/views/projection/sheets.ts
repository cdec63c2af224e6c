import { address } from "../../data/address";
import type { Pictures } from "../../data/bundle";
import { clamp } from "../../numbers";

/** A frame is kept at no more than this many pixels a side. */
const SHARPEST = 88;
const MOST_PIXELS = 22_000_000;
const MOST_SHEETS = 32;

const scaleOf = ({ width, height }: Pictures) => Math.min(1, SHARPEST / Math.sqrt(width * height));

/** How many sheets the thumbnails may come from, which bounds what they load and keep. */
export function mostSheets(pictures: Pictures): number {
  const { width, height, steps, walks_per_sheet } = pictures;
  const pixels = walks_per_sheet * steps.length * width * height * scaleOf(pictures) ** 2;
  return clamp(Math.floor(MOST_PIXELS / pixels), 1, MOST_SHEETS);
}

/** Sheets shrunk to what thumbnails need. They are copied once, so that no frame waits for one to be decoded. */
export class Sheets {
  private readonly kept = new Map<string, { canvas?: HTMLCanvasElement; scale: number }>();

  /** How many are on their way. */
  pending = 0;

  constructor(private readonly arrived: () => void) {}

  /** A walk's picture number `j`, as the first arguments of `drawImage`; null until its sheet has come. */
  source(pictures: Pictures, walk: number, j: number) {
    const { columns, steps, walks_per_sheet } = pictures;
    const { canvas, scale } = this.sheet(pictures, pictures.sheets[Math.floor(walk / walks_per_sheet)]);
    if (!canvas) return null;
    const cell = (walk % walks_per_sheet) * steps.length + j;
    const [width, height] = [scale * pictures.width, scale * pictures.height];
    // A pixel is trimmed all round, where smoothing has brought in the neighbouring frames.
    return [
      canvas,
      (cell % columns) * width + 1,
      Math.floor(cell / columns) * height + 1,
      width - 2,
      height - 2,
    ] as const;
  }

  private sheet(pictures: Pictures, path: string) {
    const sheet = this.kept.get(path) ?? { scale: scaleOf(pictures) };
    if (!this.kept.delete(path)) {
      const image = new Image();
      // Where a sheet is missing the dots stay, and the Images view names the file.
      image.onload = image.onerror = () => {
        this.pending--;
        this.arrived();
        if (!image.naturalWidth || this.kept.get(path) !== sheet) return;
        const canvas = document.createElement("canvas");
        [canvas.width, canvas.height] = [image.width, image.height].map((side) =>
          Math.ceil(side * sheet.scale),
        );
        canvas
          .getContext("2d")
          ?.drawImage(image, 0, 0, image.width * sheet.scale, image.height * sheet.scale);
        sheet.canvas = canvas;
      };
      this.pending++;
      image.src = address(path);
    }
    this.kept.set(path, sheet);
    if (this.kept.size > mostSheets(pictures)) this.kept.delete(this.kept.keys().next().value as string);
    return sheet;
  }
}
