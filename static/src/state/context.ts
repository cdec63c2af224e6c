import type { Study } from "../data/study";
import type { Store } from "./store";

/** Tells the reader that a part of their link, or some of its value, could not be followed. */
export type Ignore = (key: string, value: string) => void;

/** What a page or a view works on. */
export interface Context {
  study: Study;
  store: Store;
  /** Aborts when it is taken off the page. */
  signal: AbortSignal;
  ignore: Ignore;
}
