import type { Study } from "../../data/study";
import type { Annotation, Bounds, Scale } from "../../draw/plot";
import { bySize } from "../../numbers";
import { attributeName, meanValue } from "../../ui/words";
import type { Scene } from "../scene";

const MOST = 6;
const LINE = 15;
/** How far under its point the stylesheet sets a name, which keeps it off a tight cluster. */
const DROP = 16;
/** A generous width for a character, since measuring text would force a layout. */
const CHARACTER = 5.9;
/** The width of the words under each end of the line at which fits trend. */
const CAPTION = 80;

/** Names at the mean fit of the attribute in focus, or else of the salient ones that have room, largest first. */
export function attributeLabels(
  study: Study,
  scene: Scene,
  x: Scale,
  y: Scale,
  bounds: Bounds,
): Annotation[] {
  const { walks, focus, selection } = scene;
  // Names would hide the very points that were asked for.
  if (selection && focus === null) return [];
  const { effect, r2, salient } = walks.attributes;
  const strongest = bySize(effect.keys(), (k) => effect[k]).filter((k) => salient[k]);
  const level = y(study.thresholds.r2) + 9;
  const taken = [bounds.left, bounds.right - CAPTION].map((from) => ({ from, to: from + CAPTION, level }));
  const labels: Annotation[] = [];
  for (const k of focus === null ? strongest : [focus]) {
    const text = attributeName(study, k);
    const width = CHARACTER * text.length + 8;
    const at = { x: x(meanValue(study, walks, k)), y: y(r2[k]) };
    // Outwards is where the cloud is thin; a name turns inwards only to stay in the plot.
    const after = effect[k] > 0 ? at.x + width <= bounds.right + 12 : at.x - width < bounds.left;
    const from = after ? at.x : at.x - width;
    const room = { from, to: from + width, level: at.y + DROP };
    const crowded = taken.some(
      (other) => Math.abs(other.level - room.level) < LINE && other.from < room.to && room.from < other.to,
    );
    if (crowded && focus === null) continue;
    taken.push(room);
    if (labels.push({ ...at, text, kind: after ? "mean" : "mean before" }) === MOST) break;
  }
  return labels;
}

/** A ring round the fit that is under the pointer, in this plot or another. */
export function pointedRing(study: Study, { state, walks }: Scene, x: Scale, y: Scale): Annotation[] {
  if (!state.pointed || state.pointed.attribute === null) return [];
  const at = state.pointed.attribute * study.walks.count + state.pointed.walk;
  return [{ x: x(walks.values[at]), y: y(walks.r2[at]), kind: "pointed" }];
}
