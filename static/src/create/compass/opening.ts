// What the page opens with: an invitation, and then what the reader's direction goes with.

import { bySize } from "../../numbers";
import { type Child, el, fill } from "../../ui/dom";
import { firstFew } from "../../ui/text";
import { attributeName, counted, trend } from "../../ui/words";
import type { Compass, Scene, Section } from "./compass";

const INVITATION =
  "Sort a few images to either side of any difference that you can see, and calibrate: " +
  "the Compass learns what sets the two sides apart.";
const NAMED = 3;
/** A correlation is named when it is this large, and this many standard errors from none. */
const [STRONG, ERRORS] = [0.4, 4];
const ENOUGH_A_SIDE = 4;

export function opening({ study }: Compass): Section {
  const [headline, lede] = [el("h2", { "aria-live": "polite" }), el("p.lede")];

  function verdict({ state, images, correlations }: Scene): Child[] {
    const least = Math.max(STRONG, ERRORS / Math.sqrt(images.length));
    const strong = bySize(correlations.keys(), (k) => correlations[k]).filter(
      (k) => Math.abs(correlations[k]) >= least,
    );
    const name = state.name ?? state.saved;
    const subject = name ? el("b", {}, name) : "Your direction";
    if (least >= 1) return [subject, ` cannot be judged from ${counted(images.length, "image")}.`];
    if (!strong.length) return [subject, " follows none of the scored attributes closely."];
    const words = (k: number) => `${correlations[k] > 0 ? "more" : "less"} ${attributeName(study, k)}`;
    const mention = (k: number) => el(`b.${trend(correlations[k])}`, {}, words(k));
    return [subject, " goes with ", ...firstFew(strong, NAMED, mention, words), "."];
  }

  function basis({ state: { calibrated }, bearing }: Scene): Child[] {
    if (!calibrated || bearing?.boundary === null) return ["Sort some images and calibrate to make another."];
    const [left, right] = [calibrated.left.length, calibrated.right.length];
    return [
      `It was learned from ${counted(left, "image")} on the left and ${right} on the right. `,
      Math.min(left, right) < ENOUGH_A_SIDE
        ? el("span.problem", {}, "That is too few to trust; eight a side is a good start.")
        : "Sort more and calibrate again to refine it.",
    ];
  }

  let said = "";
  return {
    element: el("div.opening", {}, headline, lede),
    show(scene) {
      const words = scene.bearing ? verdict(scene) : ["Find a direction by sorting pictures."];
      const text = words.map((each) => (each instanceof Node ? each.textContent : each)).join();
      // A screen reader says it again whenever it is filled.
      if (text !== said) fill(headline, ...words);
      said = text;
      fill(lede, ...(scene.bearing ? basis(scene) : [INVITATION]));
    },
  };
}
