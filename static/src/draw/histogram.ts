import type { Area } from "./lines";
import type { Inks } from "./palette";
import type { Raster } from "./raster";

// Even, so that no bar mixes rising and falling walks.
const BARS = 40;

/** Counts the walks' values into bars from −limit to limit. */
export function countBars(values: Float32Array, walks: Uint32Array, limit: number): Uint32Array {
  const bars = new Uint32Array(BARS);
  const scale = BARS / (2 * limit);
  for (let i = 0; i < walks.length; i++) bars[(values[walks[i]] * scale + BARS / 2) | 0]++;
  return bars;
}

/** Draws bars, of which one with `peak` walks fills the height. A bar with any walk in it shows. */
export function drawBars(raster: Raster, area: Area, bars: Uint32Array, peak: number, inks: Inks): void {
  const bottom = area.top + area.height;
  const pitch = area.width / BARS;
  const edge = (bar: number) => area.left + Math.round(bar * pitch);
  for (let bar = 0; bar < BARS; bar++) {
    const top = bottom - Math.ceil((area.height * bars[bar]) / (peak || 1));
    const right = edge(bar + 1) - (pitch >= 3 ? 1 : 0);
    raster.rectangle(edge(bar), top, right, bottom, inks[bar < BARS / 2 ? 0 : 1]);
  }
}
