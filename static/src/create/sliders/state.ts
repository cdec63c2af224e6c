import { clamp } from "../../numbers";
import type { Context } from "../../state/context";
import type { Codec } from "../../state/fragment";
import { byId } from "../../state/fragment";
import { type Own, ownState } from "../../state/own";
import { rounded } from "../../state/state";
import type { Sliders } from "../records";
import type { Axis } from "./axes";

/** A slider on show, and where it stands. */
export type Setting = [axis: Axis, t: number];

export interface SlidersState {
  code: number;
  mix: Setting[];
}

/** A grid has the same sliders whatever a link says, and only its own steps. */
export function slidersState(context: Context, record: Sliders, axes: Axis[]): Own<SlidersState> {
  const shown = record.grid ? axes : record.shown.map((position) => axes[position]);
  const mix: Codec<Setting[]> = {
    read(text, skipped) {
      let steps: Map<unknown, unknown>;
      try {
        steps = new Map(JSON.parse(text));
      } catch {
        return undefined;
      }
      const named = [...steps.keys()].flatMap((name) => axes.find((axis) => axis.name === name) ?? []);
      if (named.length < steps.size) skipped();
      return (record.grid ? axes : named).map((axis) => {
        const wanted = steps.get(axis.name) ?? 0;
        const t = typeof wanted === "number" ? clamp(wanted, -axis.extent, axis.extent) : 0;
        // A step is written to six figures, which may put the last one just beyond the extent.
        if (typeof wanted !== "number" || rounded(t) !== rounded(wanted)) skipped();
        const stride = axis.extent / axis.notches;
        return [axis, record.grid ? Math.round(t / stride) * stride : t];
      });
    },
    write: (settings) => JSON.stringify(settings.map(([{ name }, t]) => [name, rounded(t)])),
  };
  const initial: SlidersState = { code: 0, mix: shown.map((axis) => [axis, 0]) };
  return ownState(context, "sliders", initial, { code: byId(record.ids), mix });
}
