import { CREATE_PAGES } from "./create";
import { explore } from "./explore";
import { FINDINGS_PAGES } from "./findings";
import type { Page } from "./page";
import { fromPart } from "./parts";

const photos = fromPart("photos", { name: "photos", title: "Photos", offered: (study) => "photos" in study });

/** Every page, in the order of their tabs. A site opens on the first. */
export const PAGES: Page[] = [explore, photos, ...FINDINGS_PAGES, ...CREATE_PAGES];
