// Maps of change, all on one scale from black through amber to white.

import type { Study } from "../../data/study";
import type { Changes, Walks } from "../../data/walks";
import { el, setVariables } from "../../ui/dom";
import { frames } from "../../ui/frames";

/** The change that is drawn at full brightness. It follows the direction's own map, so that a subtle edit shows. */
export function brightest({ changes }: Walks): number {
  const largest = changes?.map.reduce((most, value) => Math.max(most, value), 0) ?? 0.3;
  return Math.min(1, Math.max(0.05, 1.2 * largest));
}

/** The difference between a walk's ends. The browser blends it, since under file:// pixels cannot be read. */
export function walkMap(study: Study, walks: Walks, walk: number): HTMLElement {
  const about = { role: "img", "aria-label": "Where this walk changes" };
  const element = el("span.difference.heat", about, ...frames(study, walks, walk, 2));
  setVariables(element, { gain: 1 / brightest(walks) });
  return element;
}

export function meanMap({ map, width }: Changes, scale: number): HTMLElement {
  const image = new ImageData(width, map.length / width);
  for (const [i, value] of map.entries())
    image.data.fill((255 * value) / scale, 4 * i, 4 * i + 3)[4 * i + 3] = 255;
  const canvas = el("canvas.heat", {
    width,
    height: image.height,
    role: "img",
    "aria-label": "Where all walks change",
  });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
