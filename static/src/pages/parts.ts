// A part is a folder whose main.ts is built into a script of its own, so that a first view does not load it.
// The stylesheet of the same name, if there is one, is loaded with it.

import { setting } from "../data/address";
import { addStyles, deliver, runScript } from "../data/scripts";
import type { Study } from "../data/study";
import { oncePerKey } from "../memo";
import type { Context } from "../state/context";
import type { Page } from "./page";

/** What the parts provide: each of their pages' `mount` by name, a framed view, or the Share card. */
type Mounts = Record<string, Page["mount"]>;
export type Embed = (host: HTMLElement, study: Study) => void;
export type Share = (host: HTMLElement, context: Context) => void;

const once = oncePerKey();

/** What a part's main.ts calls. */
export const provide = <T extends Mounts | Embed | Share>(provided: T) => deliver(provided);

export const loadPart = <T>(part: string) =>
  once(part, async () => {
    const [script, styles] = [setting(`part-${part}`) ?? `${part}.js`, setting(`style-${part}`)];
    const [provided] = await Promise.all([runScript<T>(script), styles && addStyles(styles)]);
    return provided;
  });

/** A page whose code is in a part. */
export function fromPart(part: string, page: Omit<Page, "mount">): Page {
  return {
    ...page,
    async mount(host, tools, context) {
      const mounts = await loadPart<Mounts>(part);
      if (!context.signal.aborted) await mounts[page.name](host, tools, context);
    },
  };
}
