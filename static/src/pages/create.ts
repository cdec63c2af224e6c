import type { Page } from "./page";
import { fromPart } from "./parts";

/** The pages on which a reader makes pictures and directions. */
export const CREATE_PAGES: Page[] = [
  fromPart("create", { name: "compass", title: "Compass", offered: (study) => "compass" in study }),
  fromPart("create", { name: "sliders", title: "Sliders", offered: (study) => "sliders" in study }),
];
