import type { Page } from "./page";

/** The pages on which a reader makes pictures and directions. */
export const CREATE_PAGES: Page[] = [];
