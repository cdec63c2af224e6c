// Buttons that stand for a part of the state: a click sets it, and they look pressed while it holds.

import type { Condition } from "../data/bundle";
import { changes } from "../memo";
import type { Context } from "../state/context";
import { type State, toDirection, UNSELECTED } from "../state/state";
import type { Store } from "../state/store";
import { setPressed } from "../ui/controls";
import type { Cells } from "./records";

const CHOSEN = ["direction", "held", "when", "class"] as const;
type Choice = Partial<Pick<State, (typeof CHOSEN)[number]>>;

const holds = (state: State, part: Choice) =>
  Object.entries(part).every(
    ([key, value]) => JSON.stringify(state[key as keyof State]) === JSON.stringify(value),
  );

/** Sets `wanted`. A projection's brush and zoom go only if the direction is another. */
export function go(store: Store, wanted: Partial<State>): void {
  const { direction = store.state.direction } = wanted;
  store.set({ ...(direction !== store.state.direction && toDirection(direction)), named: true, ...wanted });
}

/** The attributes of such a button. `also` is set with `part`, but need not hold. */
export const choice = (store: Store, part: Choice, also: Partial<State> = {}) => ({
  type: "button",
  "data-choice": JSON.stringify(part),
  "aria-pressed": String(holds(store.state, part)),
  click: () => go(store, { ...also, ...part }),
});

/** Lets go of whatever was selected or chosen for another claim. */
export const AFRESH: Partial<State> = { ...UNSELECTED, class: null, walk: null };

/** Those of one that stands for what a direction does to an attribute, over all walks. */
export const claiming = (store: Store, direction: number, held: number) =>
  choice(store, { direction, held }, AFRESH);

/** Those of one that selects the walks which meet some conditions, in place of any other selection. */
export const selecting = (store: Store, when: Condition[], part: Choice = {}) =>
  choice(store, { ...part, when }, AFRESH);

export function markChoices(host: HTMLElement, { store, signal }: Context): void {
  const stale = changes();
  store.watch((state) => {
    if (!stale(...CHOSEN.map((key) => state[key]))) return;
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
  ...AFRESH,
  page: null,
  direction,
  held,
  hovered: null,
  order: effect < 0 ? "lowest" : "highest",
});
