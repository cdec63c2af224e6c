// Buttons that stand for a part of the state: a click sets it, and they look pressed while it holds.

import type { Condition } from "../data/bundle";
import { changes } from "../memo";
import type { Context } from "../state/context";
import { type State, toDirection, toEvidence } from "../state/state";
import type { Store } from "../state/store";
import { setPressed } from "../ui/controls";
import type { Cells } from "./records";

const CHOSEN = ["direction", "held", "when", "class"] as const;
type Choice = Partial<Pick<State, (typeof CHOSEN)[number]>>;
export type Order = Parameters<typeof toEvidence>[1];

const holds = (state: State, part: Choice) =>
  Object.entries(part).every(
    ([key, value]) => JSON.stringify(state[key as keyof State]) === JSON.stringify(value),
  );

/** Sets `wanted`. A projection's brush and zoom go only if the direction is another. */
export function go(store: Store, wanted: Partial<State>): void {
  const { direction = store.state.direction } = wanted;
  store.set({ ...(direction !== store.state.direction && toDirection(direction)), named: true, ...wanted });
}

/** The attributes of a button that looks pressed while a part of the state holds. */
export const pressedWhile = (store: Store, part: Choice) => ({
  type: "button",
  "data-choice": JSON.stringify(part),
  "aria-pressed": String(holds(store.state, part)),
});

/** Those of one that stands for what a direction does to an attribute, over all walks. */
export const claiming = (store: Store, direction: number, held: number) =>
  selecting(store, { direction, held });

/** The change that selects a group of walks as evidence for the attribute that is held, or that it names. */
export const toGroup = (store: Store, group: Choice, order?: Order): Partial<State> => ({
  ...toEvidence(store.state.held, order),
  ...group,
});

/** Those of a button that does so. */
export const selecting = (store: Store, group: Choice, order?: Order) => ({
  ...pressedWhile(store, group),
  click: () => go(store, toGroup(store, group, order)),
});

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

/** What opens the four views on the evidence for what a direction does to an attribute. */
export const toViews = (direction: number, held: number | null): Partial<State> => ({
  ...toEvidence(held),
  page: null,
  direction,
});
