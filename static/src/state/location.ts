// The history. Each act of the reader that changes the address is one entry, so Back undoes exactly that act.

import type { Study } from "../data/study";
import { watchActs } from "./acts";
import { writeFragment } from "./fragment";
import type { State } from "./state";
import { Store } from "./store";

// Safari allows 100 history writes in 30 seconds, far fewer than a drag would make.
const PAUSE_MS = 350;

/** How far down the reader was when they left this entry of the history. */
export const scrollLeftAt = (): number => history.state?.scroll ?? 0;

/** An address names only what its page shows. Its entry keeps the other pages' state too, for Back and reloading. */
const remembered = (): string => history.state?.whole ?? location.hash;

export interface Links {
  read(fragment: string): State;
  write(state: State): string;
}

/** A store that starts from the URL's fragment and stays in step with it, both ways. */
export function storeInLocation(study: Study, links: Links, signal: AbortSignal): Store {
  const store = new Store(links.read(remembered()));
  let written = store.state;
  /** Whether an act has begun and has no entry yet. What a page changes by itself never gets one. */
  let acting = false;
  let timer: number | undefined;

  function write(method: "pushState" | "replaceState", state: State) {
    clearTimeout(timer);
    timer = undefined;
    const whole = writeFragment(study, state);
    if (whole !== writeFragment(study, written)) history[method]({ whole }, "", links.write(state));
    written = state;
  }
  const flush = () => write("replaceState", store.state);

  store.watch((state, previous) => {
    if (acting && links.write(state) !== links.write(previous)) {
      acting = false;
      write("replaceState", previous);
      history.replaceState({ ...history.state, scroll: scrollY }, "");
      write("pushState", state);
    } else {
      timer ??= setTimeout(flush, PAUSE_MS);
    }
  }, signal);

  watchActs(() => {
    acting = true;
  }, signal);
  // The address is right as soon as a gesture ends, for whoever copies it at once.
  for (const type of ["pointerup", "click", "keyup", "change"]) addEventListener(type, flush, { signal });
  addEventListener(
    "hashchange",
    () => {
      acting = false;
      written = links.read(remembered());
      store.set(written);
    },
    { signal },
  );
  return store;
}
