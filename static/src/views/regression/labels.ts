import type { Study } from "../../data/study";
import type { Annotation, Bounds, Scale } from "../../draw/plot";
import type { Scene } from "../../state/scene";
import { attributeName, meanValue } from "../../ui/words";

const MOST = 6;
const LINE = 14;
/** The width of the words under each end of the line at which fits trend. */
const CAPTION = 80;
/** A generous width for a character, since measuring text would force a layout. */
const CHARACTER = 5.9;

/** Names at the mean fit of the attribute in focus, or else of the salient ones that have room, largest first. */
export function attributeLabels(
  study: Study,
  scene: Scene,
  x: Scale,
  y: Scale,
  bounds: Bounds,
): Annotation[] {
  const { walks, focus } = scene;
  const { effect, r2, salient } = walks.direction.attributes;
  const strongest = [...effect.keys()]
    .filter((k) => salient[k])
    .sort((a, b) => Math.abs(effect[b]) - Math.abs(effect[a]));
  const captions = y(study.thresholds.r2) + 9;
  const placed: (Annotation & { from: number; to: number })[] = [];
  for (const k of focus === null ? strongest : [focus]) {
    const text = attributeName(study, k);
    const width = CHARACTER * text.length + 8;
    const at = { x: x(meanValue(study, walks, k)), y: y(r2[k]) };
    // Outwards is where the cloud is thin; only the name in focus may turn inwards to stay in the plot.
    const after = effect[k] > 0 ? at.x + width <= bounds.right + 12 : at.x - width < bounds.left;
    const [from, to] = after ? [at.x - 4, at.x + width] : [at.x - width, at.x + 4];
    const onCaption =
      Math.abs(at.y - captions) < LINE && (from < bounds.left + CAPTION || to > bounds.right - CAPTION);
    if (focus === null && (after !== effect[k] > 0 || onCaption)) continue;
    if (placed.some((other) => Math.abs(other.y - at.y) < LINE && other.from < to && from < other.to))
      continue;
    if (placed.push({ ...at, from, to, text, kind: after ? "mean" : "mean before" }) === MOST) break;
  }
  return placed;
}
