import { explore } from "./explore";
import type { Page } from "./page";

/** Every page, in the order of their tabs. A site opens on the first. */
export const PAGES: Page[] = [explore];
