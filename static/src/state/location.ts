import type { Study } from "../data/study";
import { writeFragment } from "./fragment";
import { type State, selects } from "./state";
import { Store } from "./store";

// Safari allows 100 history writes in 30 seconds, far fewer than a drag would make.
const PAUSE_MS = 350;
const CONTINUOUS = ["fits", "region", "zoom", "own"] as const;

/** How far down the reader was when they left this entry of the history. */
export const scrollLeftAt = (): number => history.state?.scroll ?? 0;

/** Whether Back should undo a change. A selection takes care to make, and one stray click clears it. */
const isStep = (state: State, previous: State) =>
  state.direction !== previous.direction ||
  state.page !== previous.page ||
  (selects(previous) && !selects(state));

/** A store that starts from the URL's fragment and stays in step with it, both ways. */
export function storeInLocation(study: Study, read: (fragment: string) => State, signal: AbortSignal): Store {
  const store = new Store(read(location.hash));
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
    if (isStep(state, previous)) {
      write("replaceState", previous);
      history.replaceState({ scroll: scrollY }, "");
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
      const state = read(location.hash);
      written = writeFragment(study, state);
      store.set(state);
    },
    { signal },
  );
  return store;
}
