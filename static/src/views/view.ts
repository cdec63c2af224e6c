import type { Study } from "../data/study";
import type { Scene } from "../state/scene";
import type { Store } from "../state/store";

/** What a page or a view works on. `signal` aborts when it is taken off the page. */
export interface Context {
  study: Study;
  store: Store;
  signal: AbortSignal;
}

/** The empty parts of a view's panel, which it fills. */
export interface Panel extends Context {
  body: HTMLElement;
  tools: HTMLElement;
  caption: HTMLElement;
  /** Asks for a frame after a change that is not in the store, such as a scroll or a new size. */
  redraw(): void;
}

export interface View {
  /** Its `data-view`, and its area in the stylesheet's grid. */
  name: string;
  title: string;
  /** Whether a study has anything for it to show; by default, every study has. */
  applies?(study: Study): boolean;
  /** Fills the panel and gives the function that draws a frame, which should skip what has not changed. */
  mount(panel: Panel): (scene: Scene) => void;
}
