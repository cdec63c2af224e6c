// Images that can be sorted: by their buttons, by the keyboard, or by dragging (drag.ts).

import { el, setVariables } from "../../ui/dom";
import { ARROWS } from "../../ui/keys";
import { thumbnail } from "../gallery";
import type { Sorting } from "../recipe";
import type { Compass, Place } from "./compass";
import { sideOf } from "./state";

const KEYS: Record<string, Place> = {
  l: "left",
  r: "right",
  delete: "pool",
  backspace: "pool",
  enter: "map",
};
const ACTIONS: [Place, string, string][] = [
  ["left", "←", "Sort to the left (L)"],
  ["map", "+", "Navigate from here (Enter)"],
  ["pool", "×", "Put back (Delete)"],
  ["right", "→", "Sort to the right (R)"],
];

export const imageOf = (target: EventTarget | null) =>
  target instanceof Element ? target.closest<HTMLElement>("[data-image]") : null;

export interface Tiles {
  element: HTMLElement;
  show(images: number[], sorting: Sorting): void;
}

/** The nearest tile in the direction of an arrow key, found on screen so that any layout works. */
function neighbour(tiles: HTMLElement[], from: HTMLElement, [dx, dy]: number[]): HTMLElement | undefined {
  const cost = ({ offsetLeft, offsetTop }: HTMLElement) => {
    const [x, y] = [offsetLeft - from.offsetLeft, offsetTop - from.offsetTop];
    return x * dx + y * dy > 0 ? Math.abs(x) * (dx ? 1 : 9) + Math.abs(y) * (dy ? 1 : 9) : Number.NaN;
  };
  return tiles.filter((tile) => cost(tile) > 0).sort((a, b) => cost(a) - cost(b))[0];
}

/** A group of images that is one stop for the Tab key. */
export function tiles({ study, pool, put }: Compass, label: string): Tiles {
  const made = new Map<number, HTMLElement>();
  let shown: HTMLElement[] = [];
  const element = el("div.tiles", { role: "group", "aria-label": label });
  // One set of buttons follows the pointer and the focus, since a pool may have thousands of images.
  const actions = el(
    "span.actions",
    {},
    ...ACTIONS.filter(([place]) => place !== "map" || study.live).map(([place, sign, name]) => {
      const click = () => put(Number(imageOf(actions)?.dataset.image), place);
      const about = { title: name, "aria-label": name, "data-to": place };
      return el("button", { type: "button", tabindex: -1, click, ...about }, sign);
    }),
  );

  function tile(image: number) {
    const about = { "data-image": image, "data-id": pool.ids[image], tabindex: -1 };
    const found = made.get(image) ?? el("div.tile", about, thumbnail(study, pool, image));
    made.set(image, found);
    return found;
  }

  for (const type of ["pointerover", "focusin"]) {
    element.addEventListener(type, ({ target }) => {
      const over = imageOf(target);
      if (over && actions.parentElement !== over) over.append(actions);
      if (over && type === "focusin") for (const each of shown) each.tabIndex = each === over ? 0 : -1;
    });
  }
  element.addEventListener("keydown", (event) => {
    const from = imageOf(event.target);
    if (!from || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const arrow = ARROWS[event.key];
    if (arrow) neighbour(shown, from, arrow)?.focus();
    else if (Object.hasOwn(KEYS, key)) put(Number(from.dataset.image), KEYS[key]);
    else return;
    event.preventDefault();
  });

  return {
    element,
    show(images, sorting) {
      const next = images.map(tile);
      if (next.length !== shown.length || next.some((each, i) => each !== shown[i])) {
        const focused = imageOf(document.activeElement);
        const place = focused ? shown.indexOf(focused) : -1;
        element.replaceChildren(...next);
        setVariables(element, { count: next.length });
        const stop = focused && next.includes(focused) ? focused : (next[Math.max(0, place)] ?? next.at(-1));
        for (const each of next) each.tabIndex = each === stop ? 0 : -1;
        shown = next;
        if (place >= 0) stop?.focus({ preventScroll: true });
      }
      for (const [i, each] of shown.entries()) {
        const side = sideOf(sorting, images[i]) ?? "";
        if (each.dataset.side === side) continue;
        each.dataset.side = side;
        each.ariaDescription = side && `Sorted to the ${side}`;
      }
    },
  };
}
