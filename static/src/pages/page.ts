import type { Study } from "../data/study";
import type { Context } from "../state/context";
import type { State } from "../state/state";

export interface Page {
  /** Its name in the URL. */
  name: string;
  title: string;
  /** Whether a study has anything for it to show; by default, every study has. */
  offered?(study: Study): boolean;
  /** The fields of the shared state that it shows, and so that its links carry; by default, all. */
  shows?: readonly (keyof State)[];
  /**
   * Fills `host`, and puts the controls that govern the whole page in `tools`, in the top bar. Until a promise
   * that it gives is settled the page is marked busy, and a rejection is shown to the reader.
   */
  mount(host: HTMLElement, tools: HTMLElement, context: Context): void | Promise<void>;
}
