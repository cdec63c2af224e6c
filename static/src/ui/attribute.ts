import { toggleHeld } from "../state/state";
import type { Store } from "../state/store";

/** The listeners that make an element stand for an attribute: pointing highlights it and a click holds it. */
export function attributeHandle(store: Store, attribute: number) {
  const enter = () => store.set({ hovered: attribute });
  const leave = () => store.state.hovered === attribute && store.set({ hovered: null });
  return {
    type: "button",
    // Not on entering, which also happens when a list arrives under a pointer that is standing still.
    pointermove: (event: PointerEvent) => event.pointerType !== "touch" && enter(),
    pointerleave: leave,
    focus: (event: FocusEvent) => (event.target as Element).matches(":focus-visible") && enter(),
    blur: leave,
    click: () => store.set(toggleHeld(store.state, attribute)),
  };
}
