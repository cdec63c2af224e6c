// Buttons that stand for a part of the state: a click sets it, and they look pressed while it holds.

import type { Condition } from "../data/bundle";
import { type State, toDirection, UNSELECTED } from "../state/state";
import type { Store } from "../state/store";
import { setPressed } from "../ui/controls";
import type { Context } from "../views/view";
import type { Cells } from "./records";

const holds = (state: State, part: Partial<State>) =>
  Object.entries(part).every(
    ([key, value]) => JSON.stringify(state[key as keyof State]) === JSON.stringify(value),
  );

/** Sets `changes`. A projection's brush and zoom go only if the direction is another. */
export function go(store: Store, changes: Partial<State>): void {
  const { direction = store.state.direction } = changes;
  store.set({ ...(direction !== store.state.direction && toDirection(direction)), ...changes });
}

/** The attributes of such a button. `also` is set with `part`, but need not hold. */
export const choice = (store: Store, part: Partial<State>, also: Partial<State> = {}) => ({
  type: "button",
  "data-choice": JSON.stringify(part),
  "aria-pressed": String(holds(store.state, part)),
  click: () => go(store, { ...also, ...part }),
});

/** Those of one that selects the walks which meet some conditions, in place of any other selection. */
export const selecting = (store: Store, when: Condition[], part: Partial<State> = {}) =>
  choice(store, { ...part, when }, { ...UNSELECTED, class: null, walk: null });

export function markChoices(host: HTMLElement, { store, signal }: Context): void {
  store.watch((state) => {
    for (const each of host.querySelectorAll<HTMLElement>("[data-choice]"))
      setPressed(each, holds(state, JSON.parse(each.dataset.choice ?? "{}")));
  }, signal);
}

/** The conditions for lying between two starting scores, of which either may be absent. */
export const between = (attribute: number, low?: number, high?: number): Condition[] => [
  ...(low === undefined ? [] : [{ attribute, above: true, threshold: low }]),
  ...(high === undefined ? [] : [{ attribute, above: false, threshold: high }]),
];

/** The conditions for starting in an attribute's low (0), middle or high third. */
export function inThird(thirds: Cells, attribute: number, level: number): Condition[] {
  const cuts = [undefined, thirds(attribute, 0), thirds(attribute, 1)];
  return between(attribute, cuts[level], cuts[level + 1]);
}

/** What opens the four views on a direction, with an attribute held and its largest effects first. */
export const toViews = (direction: number, held: number | null, effect: number): Partial<State> => ({
  page: null,
  direction,
  held,
  hovered: null,
  order: effect < 0 ? "lowest" : "highest",
});
