import { CREATE_PAGES } from "./create";
import { explore } from "./explore";
import type { Page } from "./page";

/** Every page, in the order of their tabs. A site opens on the first. */
export const PAGES: Page[] = [explore, ...CREATE_PAGES];
