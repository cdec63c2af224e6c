// A part is a folder whose main.ts is built into a script of its own, so that a first view does not load it.

import { setting } from "../data/address";
import { deliver, runScript } from "../data/scripts";
import type { Page } from "./page";

type Mounts = Record<string, Page["mount"]>;

const loaded = new Map<string, Promise<Mounts>>();

/** What a part's main.ts calls, with each of its pages' `mount` by name. */
export const provide = (mounts: Mounts) => deliver(mounts);

/** A page whose code is in a part. */
export function fromPart(part: string, page: Omit<Page, "mount">): Page {
  return {
    ...page,
    async mount(host, tools, context) {
      const path = setting(`part-${part}`);
      const mounts = loaded.get(part) ?? runScript<Mounts>(path ?? `${part}.js`);
      loaded.set(part, mounts);
      const mount = (await mounts)[page.name];
      if (!context.signal.aborted) await mount(host, tools, context);
    },
  };
}
