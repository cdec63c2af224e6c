import type { Study } from "../data/study";
import type { Page } from "./page";
import { fromPart } from "./parts";

const page = (name: string, title: string, offered?: (study: Study) => boolean) =>
  fromPart("findings", { name, title, offered });

/** The pages that look beyond one direction's fits. Their code is in `findings/`. */
export const FINDINGS_PAGES: Page[] = [
  page("overview", "Overview"),
  page("compare", "Compare", (study) => study.directions.length > 1),
  page("code", "One code"),
  page("bias", "Bias", (study) => study.names.length > 1),
  page("explain", "Explain"),
  page("curves", "Curves", (study) => study.walks.steps > 2),
];
