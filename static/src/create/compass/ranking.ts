// The direction at a glance: the pool from one end of it to the other.

import { changes } from "../../memo";
import { el, fill, setText } from "../../ui/dom";
import { counted } from "../../ui/words";
import { thumbnail } from "../gallery";
import type { Compass, Section } from "./compass";

const SHOWN = 9;

/** `tools` go in its heading, where they are in view as soon as there is a direction. */
export function ranking({ study, pool }: Compass, tools: HTMLElement): Section {
  const [strip, caption] = [el("div.strip"), el("span.aside")];
  const heading = el("header", {}, el("h3", {}, "Your direction"), caption, tools);
  const element = el("section.ranking", {}, heading, strip);
  const another = changes();
  return {
    element,
    show({ images, bearing, state }) {
      element.hidden = !bearing;
      if (!another(bearing, state.class) || !bearing) return;
      const length = Math.min(SHOWN, images.length);
      const spread = Array.from({ length }, (_, i) =>
        Math.round((i * (images.length - 1)) / (length - 1 || 1)),
      );
      fill(strip, ...spread.map((place) => thumbnail(study, pool, images[place])));
      setText(
        caption,
        `A sample of the ${counted(images.length, "image")}, in order from its left end to its right.`,
      );
    },
  };
}
