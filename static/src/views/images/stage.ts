import type { Walks } from "../../data/walks";
import { changes } from "../../memo";
import type { Context } from "../../state/context";
import { togglePin } from "../../state/state";
import { button } from "../../ui/controls";
import { el, fill, setVariables } from "../../ui/dom";
import { aspectOf } from "../../ui/frames";
import { className, codeName, walkName } from "../../ui/words";
import type { Scene } from "../scene";
import { attributesFor, distanceRows, frameRow, scoreRow, stepRow, stepsShown } from "./strip";

/** The chosen walk and the pinned ones, step under step. */
export function mountStage(host: HTMLElement, { study, store }: Context) {
  const table = el("table");
  const stage = el(
    "div.stage",
    { tabindex: 0, role: "group", "aria-label": "Chosen and pinned walks" },
    table,
  );
  const [restaged, rescored] = [changes(), changes()];
  let strips: { walk: number; frames: HTMLElement; element: HTMLElement }[] = [];
  /** The walk whose button was pressed. That is about to be replaced, and its successor takes the keyboard. */
  let toggled: number | null = null;
  host.append(stage);

  function strip(walks: Walks, walk: number, pinned: boolean, chosen: boolean) {
    const name = walkName(study, walk);
    const toggle = () => {
      toggled = walk;
      store.set(togglePin(store.state, walk));
    };
    const pin = button(pinned ? "Unpin" : "Pin", toggle, `${pinned ? "Unpin" : "Pin"} ${name}`);
    const label = el(
      `span.walk.${chosen ? "chosen" : "pinned"}`,
      {},
      codeName(study, walk),
      el("small", {}, className(study, walk)),
    );
    const frames = frameRow(study, walks, walk, label, pin);
    return { walk, frames, element: el("tbody", { "data-walk": study.ids[walk] }, frames) };
  }

  return ({ walks, chosen, focus, state: { pins } }: Scene) => {
    if (restaged(walks, chosen, pins)) {
      const all = [...new Set([chosen, ...pins])].filter((walk) => walk !== null);
      strips = all.map((walk) => strip(walks, walk, pins.includes(walk), walk === chosen));
      fill(table, el("thead", {}, stepRow(walks)), ...strips.map(({ element }) => element));
      const pressed = strips.find(({ walk }) => walk === toggled)?.frames.querySelector("button");
      if (toggled !== null) (pressed ?? stage).focus({ preventScroll: true });
      toggled = null;
      host.classList.toggle("several", strips.length > 1);
      // Pinned walks make the page longer, and not the pictures smaller.
      setVariables(host.closest<HTMLElement>(".views") ?? host, {
        more: Math.min(3, Math.max(0, strips.length - 1)),
      });
      setVariables(host, { aspect: aspectOf(walks), steps: stepsShown(walks).length, strips: strips.length });
    }
    if (!rescored(strips, focus)) return;
    const alone = strips.length === 1;
    const most = alone ? Math.max(2, (walks.pictures ? 4 : 9) - study.distances.length) : 2;
    for (const { walk, frames, element } of strips) {
      while (frames.nextSibling) frames.nextSibling.remove();
      element.append(
        ...attributesFor(study, walks, walk, focus, most).map((k) => scoreRow(study, walks, walk, k)),
      );
      if (alone) element.append(...distanceRows(study, walks, walk));
    }
    setVariables(host, { lines: (strips[0]?.element.children.length ?? 1) - 1 });
  };
}
