// One image's frames along the direction: three steps each way, and arrows that go further.

import { button, link, menu, setEnabled } from "../../ui/controls";
import { el, fill } from "../../ui/dom";
import { spaced, stepText } from "../../ui/words";
import { imageName } from "../gallery";
import type { Compass } from "./compass";
import { MOST_SHIFT, type Trajectory } from "./state";

const REACH = 3;

export interface Row {
  element: HTMLElement;
  show(trajectory: Trajectory, stride: number, frameAt: (t: number) => HTMLElement): void;
}

/** The row at `position` on the map. It outlives changes, so that its buttons keep the focus. */
export function trajectoryRow({ study, pool, own }: Compass, position: number): Row {
  const current = () => own.get().map[position];
  const change = (changes: Partial<Trajectory>) =>
    own.set({ map: own.get().map.with(position, { ...current(), ...changes }) });
  const [back, on] = [
    button("‹", () => change({ shift: current().shift - 1 }), "Go further left"),
    button("›", () => change({ shift: current().shift + 1 }), "Go further right"),
  ];
  const names = pool.classes.map((name, label): [number, string] => [label, spaced(name)]);
  // A code that was given in W has its class built in.
  const carried = names.length > 1 && pool.latents?.space === "z";
  const classes = menu("In class", carried ? names : [], (label) => change({ label }));
  const remove = link("Remove", () => own.set({ map: own.get().map.toSpliced(position, 1) }));
  const name = el("span");
  const frames = el("div.steps", { "data-frames": true });
  const heading = el("header", {}, name, carried && classes.element, remove);
  return {
    element: el("div.trajectory", {}, heading, back, frames, on),
    show({ image, shift, label }, stride, frameAt) {
      fill(name, imageName(study, pool, image));
      classes.show(label ?? pool.labels?.[image] ?? 0);
      setEnabled(back, shift > -MOST_SHIFT);
      setEnabled(on, shift < MOST_SHIFT);
      const steps = Array.from({ length: 2 * REACH + 1 }, (_, i) => (shift + i - REACH) * stride);
      const middle = shift * stride;
      // Asked for from the middle outwards, which is the order in which a slow generator draws them.
      const outwards = steps.toSorted((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
      const made = new Map(outwards.map((t) => [t, frameAt(t)]));
      const figure = (t: number) =>
        el("figure", { "data-t": t }, made.get(t), el("figcaption", {}, t ? stepText(t) : "start"));
      fill(frames, ...steps.map(figure));
    },
  };
}
