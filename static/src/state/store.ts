import type { State } from "./state";

type Listener = (state: State, previous: State) => void;

/** The state of one explorer. A page may have several, and at most one of them is bound to the URL. */
export class Store {
  private readonly listeners = new Set<Listener>();

  constructor(public state: State) {}

  set(changes: Partial<State>): void {
    const previous = this.state;
    if (Object.entries(changes).every(([key, value]) => previous[key as keyof State] === value)) return;
    this.state = { ...previous, ...changes };
    for (const listener of this.listeners) listener(this.state, previous);
  }

  /** Calls `listener` now and after every change, until `signal` aborts. */
  watch(listener: Listener, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
    listener(this.state, this.state);
  }
}
