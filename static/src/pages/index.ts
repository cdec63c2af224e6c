import type { Study } from "../data/study";
import { CREATE_PAGES } from "./create";
import { explore } from "./explore";
import { FINDINGS_PAGES } from "./findings";
import type { Page } from "./page";
import { fromPart } from "./parts";

const photos = fromPart("photos", { name: "photos", title: "Photos", offered: (study) => "photos" in study });

/** Every page, in the order of their tabs. A site opens on the first. */
const PAGES: Page[] = [explore, photos, ...FINDINGS_PAGES, ...CREATE_PAGES];

export const offeredPages = (study: Study) => PAGES.filter((page) => page.offered?.(study) ?? true);
