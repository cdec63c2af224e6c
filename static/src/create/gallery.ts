import type { Study } from "../data/study";
import type { Codec } from "../state/fragment";
import { picture } from "../ui/frames";
import { codeName, signed, spaced } from "../ui/words";
import type { Gallery } from "./records";

export const imageName = (study: Study, { ids, walked }: Gallery, image: number) =>
  image < walked ? codeName(study, image) : `Seed ${ids[image]}`;

export function thumbnail(study: Study, gallery: Gallery, image: number): HTMLElement {
  const label = gallery.labels && spaced(gallery.classes[gallery.labels[image]]);
  const name = [imageName(study, gallery, image), label].filter(Boolean).join(", ");
  return picture(study, gallery.pictures, image, 0, name);
}

/** An image in the URL: its seed or row, which outlives a rebuild. */
export function byId({ ids }: Gallery): Codec<number> {
  const positions = new Map(ids.map((id, image) => [String(id), image]));
  return { read: (text) => positions.get(text), write: (image) => String(ids[image]) };
}

export const stepText = (t: number, unit = "σ") => (t ? signed(t).replace(/\.?0+$/, "") + unit : "0");
