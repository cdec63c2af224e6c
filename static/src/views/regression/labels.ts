import type { Study } from "../../data/study";
import { placeLabels } from "../../draw/labels";
import type { Annotation, Bounds, Scale } from "../../draw/plot";
import { bySize } from "../../numbers";
import { attributeName, meanValue } from "../../ui/words";
import type { Scene } from "../scene";

const MOST = 6;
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
  const top = y(study.thresholds.r2) + 2;
  const captions = [bounds.left, bounds.right - CAPTION].map((left) => ({
    left,
    top,
    right: left + CAPTION,
    bottom: top + 14,
  }));
  const means = (focus === null ? strongest.slice(0, MOST) : [focus]).map(
    (k): Annotation => ({
      x: x(meanValue(study, walks, k)),
      y: y(r2[k]),
      text: attributeName(study, k),
      kind: "mean",
    }),
  );
  const room = { ...bounds, top: 0, right: bounds.right + 12 };
  if (focus !== null) return placeLabels(means, room, captions);
  // Names keep off the steadiest fits, and on their own side of zero.
  const steadiest = { ...room, top: y(1) - 3, bottom: y(1) + 7 };
  return [
    { ...room, right: x(0) },
    { ...room, left: x(0) },
  ]
    .flatMap((side) =>
      placeLabels(
        means.filter((mean) => mean.x >= side.left && mean.x < side.right),
        side,
        [...captions, steadiest],
      ),
    )
    .filter(({ offset }) => offset);
}

/** A ring round the fit that is under the pointer, in this plot or another. */
export function pointedRing(study: Study, { state, walks }: Scene, x: Scale, y: Scale): Annotation[] {
  if (!state.pointed || state.pointed.attribute === null) return [];
  const at = state.pointed.attribute * study.walks.count + state.pointed.walk;
  return [{ x: x(walks.values[at]), y: y(walks.r2[at]), kind: "pointed" }];
}
