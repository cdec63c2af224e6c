import { changed, type State } from "./state";

type Listener = (state: State, previous: State) => void;

/** What a page or a view chooses for itself where the state leaves it open. */
export type Implied = (state: State) => Partial<State>;

/** The state of one explorer. A page may have several, and at most one of them is bound to the URL. */
export class Store {
  private readonly listeners = new Set<Listener>();
  private readonly implied = new Set<Implied>();

  constructor(public state: State) {}

  set(changes: Partial<State>): void {
    const previous = this.state;
    if (Object.entries(changes).every(([key, value]) => previous[key as keyof State] === value)) return;
    this.state = changed(previous, changes);
    for (const listener of this.listeners) listener(this.state, previous);
  }

  /** Calls `listener` now and after every change, until `signal` aborts. */
  watch(listener: Listener, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.listeners.add(listener);
    signal.addEventListener("abort", () => this.listeners.delete(listener));
    listener(this.state, this.state);
  }

  /** Adds to `shown`, until `signal` aborts. */
  imply(implied: Implied, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.implied.add(implied);
    signal.addEventListener("abort", () => this.implied.delete(implied));
  }

  /** The state with nothing left to a default, for exports that must match what is on the screen. */
  get shown(): State {
    const state = { ...this.state, named: true };
    for (const implied of this.implied) Object.assign(state, implied(this.state));
    return state;
  }
}
