import { button } from "../ui/controls";
import { setText } from "../ui/dom";
import type { View } from "./view";

/** A view that is only a heading until the reader unfolds it, and is not drawn meanwhile. */
export const folding = (view: View): View => ({
  ...view,
  mount(panel) {
    const { store, signal, body, caption, tools } = panel;
    const toggle = button("", () => {
      const others = store.state.open.filter((name) => name !== view.name);
      store.set({ open: body.hidden ? [...others, view.name] : others });
    });
    store.watch(({ open }) => {
      const unfolded = open.includes(view.name);
      if (toggle.ariaExpanded === String(unfolded)) return;
      body.hidden = caption.hidden = !unfolded;
      toggle.ariaExpanded = String(unfolded);
      setText(toggle, unfolded ? "Hide" : "Show");
      toggle.ariaLabel = `${toggle.textContent} ${view.title}`;
    }, signal);
    tools.append(toggle);
    const draw = view.mount(panel);
    return (scene) => body.hidden || draw(scene);
  },
});
