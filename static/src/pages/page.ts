import type { Context } from "../views/view";

export interface Page {
  /** Its name in the URL. */
  name: string;
  title: string;
  /** Fills `host`, and puts the controls that govern the whole page in `tools`, in the top bar. */
  mount(host: HTMLElement, tools: HTMLElement, context: Context): void;
}
