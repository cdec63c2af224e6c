// The sliders themselves.

import type { Own } from "../../state/own";
import { button, setEnabled } from "../../ui/controls";
import { el, fill, setText, setVariables } from "../../ui/dom";
import { fixed, signed, trend } from "../../ui/words";
import type { Axis } from "./axes";
import type { Setting, SlidersState } from "./state";

/** An arrow key moves a slider at least this share of the way to its end. */
const KEY_SHARE = 0.05;

function slider(axis: Axis, move: (t: number) => void, remove: (() => void) | null) {
  const { name, note, notches, extent, unit } = axis;
  const range = el("input", { type: "range", min: -notches, max: notches, value: 0, "aria-label": name });
  const moved = () => move((range.valueAsNumber / notches) * extent);
  range.addEventListener("input", moved);
  range.addEventListener("dblclick", () => move(0));
  range.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    range.stepUp(way * Math.ceil(KEY_SHARE * notches));
    moved();
  });
  const value = el("output");
  const heading = el("header", {}, el("b", {}, name), el("span.aside", {}, note), value);
  if (remove) heading.append(button("×", remove, `Remove ${name}`));
  const element = el("div.slider", {}, heading, range);
  return {
    element,
    show(t: number) {
      range.valueAsNumber = Math.round((t / extent) * notches);
      range.ariaValueText = (t ? signed(t) : fixed(0)) + unit;
      setText(value, range.ariaValueText);
      value.className = trend(t);
      setVariables(element, { share: t / extent });
    },
  };
}

/** With `free`, sliders can be added from among `axes`, and removed. */
export function panel(own: Own<SlidersState>, axes: Axis[], free: boolean) {
  const change = (edit: (mix: Setting[]) => Setting[]) => own.set({ mix: edit(own.get().mix) });
  const sliders = new Map<Axis, ReturnType<typeof slider>>();
  function sliderFor(axis: Axis) {
    const move = (t: number) => change((mix) => mix.map((each) => (each[0] === axis ? [axis, t] : each)));
    const remove = () => {
      change((mix) => mix.filter(([other]) => other !== axis));
      add.focus({ preventScroll: true });
    };
    const made = sliders.get(axis) ?? slider(axis, move, free ? remove : null);
    sliders.set(axis, made);
    return made;
  }
  const list = el("div");
  const add = el("select", { "aria-label": "Add a direction" });
  add.addEventListener("change", () => change((mix) => [...mix, [axes[Number(add.value)], 0]]));
  const reset = button("Reset", () => change((mix) => mix.map(([axis]) => [axis, 0])));
  let shown: Axis[] | undefined;
  return {
    element: el("section.panel-of-sliders", {}, list, el("footer", {}, add, reset)),
    show(mix: Setting[]) {
      if (mix.length !== shown?.length || mix.some(([axis], i) => axis !== shown?.[i])) {
        shown = mix.map(([axis]) => axis);
        fill(list, ...shown.map((axis) => sliderFor(axis).element));
        const rest = axes.flatMap((axis, i) =>
          shown?.some(({ name }) => name === axis.name) ? [] : el("option", { value: i }, axis.name),
        );
        fill(add, el("option", { selected: true, disabled: true }, "Add a direction…"), ...rest);
        add.hidden = !rest.length;
      }
      for (const [axis, t] of mix) sliderFor(axis).show(t);
      setEnabled(
        reset,
        mix.some(([, t]) => t),
      );
    },
  };
}
