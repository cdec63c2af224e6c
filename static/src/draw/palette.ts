import { blend } from "./raster";

/** Colours as they lie in an ImageData read through an Int32Array. */
export interface Palette {
  paper: number;
  ink: number;
  rising: number;
  falling: number;
  /** Marks that carry no sign. */
  mark: number;
  /** Marks outside the selection. */
  faded: number;
  classes: number[];
}

export const CLASS_COLOURS = 8;

/** Gives a colour's red, green, blue and alpha. A canvas parses it, so any notation works. */
export function colourReader() {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  context.globalCompositeOperation = "copy";
  return (colour: string) => {
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    return context.getImageData(0, 0, 1, 1).data;
  };
}

/** Reads the stylesheet's colours as they apply at `element`. */
export function readPalette(element: Element): Palette {
  const [style, readColour] = [getComputedStyle(element), colourReader()];
  const read = (name: string) => new Int32Array(readColour(style.getPropertyValue(`--${name}`)).buffer)[0];
  return {
    paper: read("paper"),
    ink: read("ink"),
    rising: read("rising"),
    falling: read("falling"),
    mark: read("mark"),
    faded: read("faded"),
    classes: Array.from({ length: CLASS_COLOURS }, (_, i) => read(`class-${i}`)),
  };
}

/** The colours of falling and rising marks. */
export type Inks = readonly [falling: number, rising: number];

export const signInks = ({ falling, rising }: Palette): Inks => [falling, rising];
export const oneInk = (colour: number): Inks => [colour, colour];
export const paleInks = ({ falling, rising, paper }: Palette): Inks => [
  blend(paper, falling, 120),
  blend(paper, rising, 120),
];

/** One of a palette's colours, for a canvas's own methods. */
export const toCss = (colour: number, opacity = 1) =>
  `rgb(${colour & 255} ${(colour >> 8) & 255} ${(colour >> 16) & 255} / ${opacity})`;
