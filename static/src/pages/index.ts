import type { Study } from "../data/study";
import type { Ignore } from "../state/context";
import { readFragment } from "../state/fragment";
import { explore } from "./explore";
import type { Page } from "./page";
import { fromPart } from "./parts";

/** Every page, in the order of their tabs. A site opens on the first. */
export const PAGES: Page[] = [
  explore,
  fromPart("photos", { name: "photos", title: "Photos", offered: (study) => "photos" in study }),
  fromPart("findings", { name: "overview", title: "Overview" }),
  fromPart("findings", {
    name: "compare",
    title: "Compare",
    offered: (study) => study.directions.length > 1,
  }),
  fromPart("findings", { name: "code", title: "One code" }),
  fromPart("findings", { name: "bias", title: "Bias", offered: (study) => study.names.length > 1 }),
  fromPart("findings", { name: "explain", title: "Explain" }),
  fromPart("findings", { name: "curves", title: "Curves", offered: (study) => study.walks.steps > 2 }),
  fromPart("create", { name: "compass", title: "Compass", offered: (study) => "compass" in study }),
  fromPart("create", { name: "sliders", title: "Sliders", offered: (study) => "sliders" in study }),
];

export const offeredPages = (study: Study) => PAGES.filter((page) => page.offered?.(study) ?? true);

/** The state that a link to a study asks for. */
export const readLink = (study: Study, fragment: string, ignore: Ignore) =>
  readFragment(
    study,
    offeredPages(study).map(({ name }) => name),
    fragment,
    ignore,
  );
