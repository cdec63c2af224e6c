import type { Pictures } from "../../data/bundle";
import { toCss } from "../../draw/palette";
import type { Plot } from "../../draw/plot";
import { pixelRatio } from "../../draw/raster";
import { changes, memo } from "../../memo";
import { placeAmong } from "../../numbers";
import { includes } from "../../state/selection";
import { el, type Size } from "../../ui/dom";
import type { Scene } from "../scene";
import type { Panel } from "../view";
import type { Layout } from "./layout";
import { Sheets } from "./sheets";
import { type Tiling, tile } from "./tiles";

/** How much of the paper is laid over a thumbnail that is outside the selection. */
const VEIL = 0.8;

/** Thumbnails over the dots, at the player's step. The function that it gives draws them, and says where. */
export function addAtlas(plot: Plot, { study, playhead, redraw }: Panel) {
  // A canvas of its own, since under file:// one that has had a picture drawn on it can no longer be exported.
  const canvas = el("canvas.atlas");
  plot.canvas.after(canvas);
  let arrivals = 0;
  const sheets = new Sheets(() => {
    arrivals++;
    redraw();
  });
  const tilingFor = memo(
    (layout: Layout, pictures: Pictures, chosen: number | null, ...ranks: Iterable<number>[]) =>
      tile(layout, pictures, chosen === null ? [] : [chosen], ...ranks),
  );
  const stale = changes();
  let latest: { scene: Scene; layout: Layout; size: Size; tiling: Tiling; pictures: Pictures } | null = null;

  function paint() {
    const context = canvas.getContext("2d");
    if (!latest || !context) return;
    const { scene, layout, size, tiling, pictures } = latest;
    const { selection, palette, state, chosen } = scene;
    const ratio = pixelRatio(0);
    const [across, down] = [size.width, size.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const { left, top, right, bottom } = layout.bounds;
    const place = placeAmong(pictures.steps, playhead.position);
    const [width, height] = [tiling.width - 1, tiling.height - 1];
    const outlined: [number, number, number][] = [];
    context.clearRect(0, 0, across, down);
    context.save();
    context.scale(ratio, ratio);
    context.beginPath();
    context.rect(left + 1, top, right - left, bottom - top);
    context.clip();
    for (const [walk, [x, y]] of tiling.corners) {
      for (let j = Math.floor(place); j <= Math.ceil(place); j++) {
        const source = sheets.source(pictures, walk, j);
        context.globalAlpha = Math.min(1, place - j + 1);
        if (source) context.drawImage(...source, x, y, width, height);
      }
      context.globalAlpha = 1;
      if (study.classOf && !state.plain) {
        context.fillStyle = toCss(palette.classes[study.classOf[walk] % palette.classes.length]);
        context.fillRect(x, y + height - 4, width, 4);
      }
      if (selection && !includes(selection.walks, walk)) {
        context.fillStyle = toCss(palette.paper, VEIL);
        context.fillRect(x, y, width, height);
      }
      if (walk === chosen || walk === state.pointed?.walk || state.pins.includes(walk))
        outlined.push([walk, x, y]);
    }
    for (const [walk, x, y] of outlined) {
      for (const [colour, thickness] of [
        [palette.paper, 5],
        [palette.ink, walk === chosen ? 2.5 : 1.5],
      ]) {
        context.strokeStyle = toCss(colour);
        context.lineWidth = thickness;
        context.strokeRect(x, y, width, height);
      }
    }
    context.restore();
  }
  playhead.watch(paint);

  return (scene: Scene, layout: Layout, size: Size): Tiling | null => {
    const { walks, state, focus, chosen, settled, shown, selection, palette } = scene;
    const pictures = focus === null && !state.dots ? walks.pictures : null;
    const tiling = pictures && tilingFor(layout, pictures, chosen, state.pins, settled, shown.walks);
    latest = tiling && pictures && { scene, layout, size, tiling, pictures };
    if (!stale(tiling, selection, palette, state.plain, state.pointed?.walk, arrivals)) return tiling;
    canvas.hidden = !tiling;
    canvas.dataset.thumbnails = String(tiling?.corners.size ?? 0);
    paint();
    if (canvas.ariaBusy !== String(sheets.pending > 0)) canvas.ariaBusy = String(sheets.pending > 0);
    return tiling;
  };
}
