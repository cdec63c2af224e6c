import type { Changes } from "../data/walks";
import { hasPictures } from "../data/walks";
import { changes } from "../memo";
import { type Child, el, fill, setVariables } from "../ui/dom";
import { aspectOf } from "../ui/frames";
import { codeName, percent } from "../ui/words";
import { brightest, meanMap, walkMap } from "./player/difference";
import type { View } from "./view";

/** An edit is called local, or global, when its share is under, or over, this much of what an even change would need. */
const [LOCAL, GLOBAL] = [0.45, 0.75];

function verdict({ share, most }: Changes): Child[] {
  if (!(share > 0)) return [el("b", {}, "No pixel changes.")];
  const kind =
    share < LOCAL * most ? "A local edit." : share > GLOBAL * most ? "A global edit." : "A broad edit.";
  return [el("b", {}, kind), ` ${percent(most)} of the change lies in ${percent(share)} of the image.`];
}

const figure = (map: HTMLElement, name: string, share = Number.NaN) => [
  map,
  el("figcaption", {}, name, share > 0 && el("span", {}, percent(share))),
];

/** Which pixels a direction changes, which tells a local edit from a global one with no scorer. */
export const changed: View = {
  name: "changes",
  title: "Where it changes",
  about: [
    "How much each pixel differs between a walk’s first and last frames: black for not at all, and brighter for more. One map is the mean of all walks, and the other is the walk in the player, on the same scale.",
    "The percentage is the least share of the image that holds most of the change. The smaller it is, the more local the edit. No scorer is involved.",
  ],
  mount({ study, body }) {
    const [mean, one, sentence] = [el("figure"), el("figure"), el("p")];
    const [turned, another] = [changes(), changes()];
    body.append(sentence, el("div.maps", {}, mean, one));
    return ({ walks, chosen }) => {
      const all = walks.changes;
      if (turned(walks)) {
        fill(
          sentence,
          ...(all ? verdict(all) : [el("span.empty", {}, "Bright where the walk’s two ends differ.")]),
        );
        fill(mean, ...(all ? figure(meanMap(all, brightest(walks)), "All walks", all.share) : []));
        setVariables(body, { aspect: all ? all.width ** 2 / all.map.length : aspectOf(walks) });
      }
      if (!another(walks, chosen)) return;
      const pictured = chosen !== null && hasPictures(walks, chosen);
      fill(
        one,
        ...(pictured
          ? figure(walkMap(study, walks, chosen), codeName(study, chosen), all?.shares[chosen])
          : []),
      );
    };
  },
};
