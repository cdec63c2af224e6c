import type { Context } from "../state/context";
import { INITIAL, isBlank, type State } from "../state/state";
import { type Implied, Store } from "../state/store";
import type { Finding } from "./records";

/** Another store as one part of a page sees it. Changes go to that store, and come back through `read`. */
export class Lens extends Store {
  constructor(
    private readonly site: Context,
    read: (state: State) => State,
    private readonly write: (changes: Partial<State>) => void,
  ) {
    super(read(site.store.state));
    site.store.watch((state) => super.set(read(state)), site.signal);
  }

  override set(changes: Partial<State>): void {
    this.write(changes);
  }

  override imply(implied: Implied, signal: AbortSignal): void {
    this.site.store.imply(implied, signal);
  }
}

/**
 * A context that always holds an attribute: until the reader holds one, that of the first of `findings` for
 * the direction, or for any direction if nothing has been chosen. It enters the address with the first change.
 */
export function openingOn(context: Context, findings: Finding[]): Context {
  const { study, store } = context;
  /** A direction's first finding, or else its subject. */
  function claim(direction: number) {
    const found = findings.find((each) => each.direction === direction);
    return {
      held: found?.attribute ?? study.directions[direction].subject ?? 0,
      when: found?.conditions ?? INITIAL.when,
      order: found?.order ?? "most",
    };
  }

  function opening(state: State): Partial<State> {
    if (state.held !== null) return {};
    if (findings.length && isBlank(state))
      return { direction: findings[0].direction, ...claim(findings[0].direction) };
    return {
      held: claim(state.direction).held,
      only: false,
      order: state.order === INITIAL.order ? "most" : state.order,
    };
  }

  store.imply(opening, context.signal);
  const lens = new Lens(
    context,
    (state) => ({ ...state, ...opening(state) }),
    (changes) => {
      const turned = changes.direction !== undefined && claim(changes.direction);
      store.set({ ...opening(store.state), named: true, ...turned, ...changes });
    },
  );
  return { ...context, store: lens };
}
