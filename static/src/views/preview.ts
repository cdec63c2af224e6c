import type { Study } from "../data/study";
import type { Walks } from "../data/walks";
import type { Plot } from "../draw/plot";
import { changes } from "../memo";
import type { Context } from "../state/context";
import { el, fill, setVariables } from "../ui/dom";
import { pointIn } from "../ui/drags";
import { aspectOf, frames } from "../ui/frames";
import { attributeName, fixed, measured, walkName } from "../ui/words";

/** How near the pointer must be to a point, in CSS pixels. */
export const REACH = 10;

/** A point of a plot: a walk, and the attribute that it stands for there, if any. */
export interface Hit {
  walks: Walks;
  walk: number;
  attribute: number | null;
}

/** One fit in words: "Smiling +0.90, R² 0.98". */
function fitText(study: Study, walks: Walks, attribute: number, walk: number): string {
  const at = attribute * study.walks.count + walk;
  return `${attributeName(study, attribute)} ${measured(walks, walks.values[at])}, R² ${fixed(walks.r2[at])}`;
}

/** Shows thumbnails of the walk under the pointer, and tells the other plots which it is. */
export function addPreview(
  plot: Plot,
  { study, store }: Context,
  find: (x: number, y: number) => Hit | null,
): void {
  const card = el("div.preview", { role: "tooltip", popover: "manual" });
  const another = changes();
  plot.host.append(card);

  function show(hit: Hit | null) {
    if (!another(hit?.walks, hit?.walk, hit?.attribute)) return;
    store.set({ pointed: hit && { walk: hit.walk, attribute: hit.attribute } });
    card.togglePopover(!!hit);
    plot.host.classList.toggle("pointing", !!hit);
    if (!hit) return fill(card);
    const { walks, walk, attribute } = hit;
    setVariables(card, { aspect: aspectOf(walks) });
    fill(
      card,
      el("div.thumbnails", {}, ...frames(study, walks, walk, 3)),
      el("b", {}, walkName(study, walk)),
      attribute !== null && ` ${fitText(study, walks, attribute, walk)}`,
    );
  }

  plot.host.addEventListener("pointermove", (event) => {
    const hit = event.buttons ? null : find(...pointIn(plot.host, event));
    show(hit);
    if (hit) setVariables(card, { x: `${event.clientX}px`, y: `${event.clientY}px` });
  });
  for (const type of ["pointerleave", "wheel"]) {
    plot.host.addEventListener(type, () => show(null), { capture: type === "wheel", passive: true });
  }
}
