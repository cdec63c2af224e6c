import type { Study } from "../data/study";
import { picture } from "../ui/frames";
import { codeName, spaced } from "../ui/words";
import type { Gallery } from "./records";

/** The population's seeds have ten digits, so its images are counted instead. */
export const imageName = (study: Study, { walked }: Gallery, image: number) =>
  image < walked ? codeName(study, image) : `Sample ${image - walked + 1}`;

export function thumbnail(study: Study, gallery: Gallery, image: number): HTMLElement {
  const label = gallery.labels && spaced(gallery.classes[gallery.labels[image]]);
  const name = [imageName(study, gallery, image), label].filter(Boolean).join(", ");
  return picture(gallery.pictures, image, 0, name);
}
