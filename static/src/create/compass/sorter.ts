// The pool between the two sides, and the controls that calibrate.

import { button, link, menu, segments } from "../../ui/controls";
import { el, setText } from "../../ui/dom";
import { counted, spaced } from "../../ui/words";
import { hasBothSides, type Side } from "../recipe";
import type { LevelName } from "../records";
import { MOST_SORTED } from "../saved";
import type { Compass, Section } from "./compass";
import { ALL_CLASSES, type CompassState, UNOPENED, UNSORTED } from "./state";
import { tiles } from "./tiles";

const LEVELS: [LevelName, string][] = [
  ["scene", "Scene level"],
  ["detail", "Detail level"],
];

function tray(compass: Compass, side: Side): Section {
  const held = tiles(compass, `Sorted to the ${side}`);
  const count = el("span.aside");
  const hint = el(
    "p.hint",
    {},
    side === "left" ? "Put images of one kind here…" : "…and their opposites here.",
  );
  const title = el("h3", {}, side === "left" ? "Left" : "Right");
  return {
    element: el(
      `section.tray.${side}`,
      {},
      el("header", {}, title, count),
      el("div.well", { "data-place": side }, held.element, hint),
    ),
    show({ state: { sorted } }) {
      held.show(sorted[side], sorted);
      const full = sorted[side].length >= MOST_SORTED ? ", the most it takes" : "";
      setText(count, sorted[side].length ? counted(sorted[side].length, "image") + full : "");
      hint.hidden = sorted[side].length > 0;
    },
  };
}

export function sorter(compass: Compass): Section {
  const { pool, own } = compass;
  const trays = [tray(compass, "left"), tray(compass, "right")];
  const all = tiles(compass, "The pool");
  const caption = el("span.aside");
  const labels = [...new Set(pool.labels)].map((label): [number, string] => [
    label,
    spaced(pool.classes[label]),
  ]);
  const classes = menu("Class", [...labels, [ALL_CLASSES, "All classes"]], (label) =>
    own.set({ class: label }),
  );
  const levels = segments("Level", LEVELS, (level) => own.set({ level, ...UNOPENED }));
  const explained = el("span.aside");
  const calibrate = button("Calibrate", () => own.set({ calibrated: own.get().sorted, ...UNOPENED }));
  /** What Start again cleared, until something else is sorted. */
  let cleared: CompassState | null = null;
  const clear = link("Start again", () => {
    const before = cleared;
    cleared = before ? null : own.get();
    own.set(before ?? { sorted: UNSORTED, calibrated: null, ...UNOPENED });
  });
  const well = el("div.well", { "data-place": "pool" }, all.element);
  const heading = el("header", {}, el("h3", {}, "Pool"), caption, labels.length > 1 && classes.element);
  const element = el(
    "div.sorter",
    {},
    trays[0].element,
    el("section.pool", {}, heading, well),
    trays[1].element,
    el("footer", {}, pool.levels.detail && levels.element, explained, clear, calibrate),
  );
  return {
    element,
    show(scene) {
      const { state, images, bearing } = scene;
      const { sorted, calibrated, vector, saved, level } = state;
      for (const each of trays) each.show(scene);
      all.show(images, sorted);
      classes.show(state.class);
      levels.show(level);
      const count = counted(images.length, "image");
      const keys = matchMedia("(hover)").matches
        ? "Drag them, or use the arrow keys with L and R."
        : "Tap one, and then the arrow for its side.";
      setText(
        caption,
        bearing ? `${count}, ranked from left to right along the direction.` : `${count}. ${keys}`,
      );
      calibrate.disabled = !hasBothSides(sorted);
      const moves = level === "scene" ? "the whole picture" : "what one layer draws";
      setText(
        explained,
        calibrate.disabled && !bearing
          ? "Sort at least one image to each side."
          : `The direction will change ${moves}.`,
      );
      calibrate.classList.toggle(
        "primary",
        saved !== null || vector !== null || JSON.stringify(sorted) !== JSON.stringify(calibrated),
      );
      const blank = !sorted.left.length && !sorted.right.length && !calibrated && !vector && saved === null;
      if (!blank) cleared = null;
      setText(clear, cleared ? "Undo" : "Start again");
      clear.hidden = blank && !cleared;
    },
  };
}
