import type { Study } from "../data/study";
import { readFragment, writeFragment } from "./fragment";
import type { State } from "./state";
import { Store } from "./store";

// Safari allows 100 history writes in 30 seconds, far fewer than a drag would make.
const PAUSE_MS = 350;
const CONTINUOUS = ["fits", "region", "zoom", "own"] as const;

/** A store that starts from the URL's fragment and stays in step with it, both ways. */
export function storeInLocation(study: Study, signal: AbortSignal): Store {
  const store = new Store(readFragment(study, location.hash));
  let written = writeFragment(study, store.state);
  let timer: number | undefined;

  function write(method: "pushState" | "replaceState", state: State) {
    clearTimeout(timer);
    timer = undefined;
    const fragment = writeFragment(study, state);
    if (fragment !== written) history[method](null, "", fragment);
    written = fragment;
  }
  const flush = () => write("replaceState", store.state);

  store.watch((state, previous) => {
    if (writeFragment(study, state) === written) return;
    if (state.direction !== previous.direction || state.page !== previous.page) {
      write("replaceState", previous);
      write("pushState", state);
    } else if (CONTINUOUS.some((key) => state[key] && state[key] !== previous[key])) {
      timer ??= setTimeout(flush, PAUSE_MS);
    } else {
      flush();
    }
  }, signal);

  // The address is right as soon as a gesture ends, for whoever copies it at once.
  for (const type of ["pointerup", "click", "keyup", "change"]) addEventListener(type, flush, { signal });
  addEventListener(
    "hashchange",
    () => {
      const state = readFragment(study, location.hash);
      written = writeFragment(study, state);
      store.set(state);
    },
    { signal },
  );
  return store;
}
