import type { Study } from "../data/study";
import { apart } from "./apart";
import { attributes } from "./attributes";
import { changed } from "./changed";
import { distances } from "./distances";
import { images } from "./images";
import { player } from "./player";
import { projection } from "./projection";
import { regression } from "./regression";
import type { View } from "./view";

/** Every view, in the order that the keyboard visits them. */
export const VIEWS: View[] = [player, regression, projection, apart, changed, images, attributes, distances];

export const offeredViews = (study: Study) => VIEWS.filter((view) => view.offered?.(study) ?? true);
