import type { Codec } from "../../state/fragment";
import { type Own, ownState } from "../../state/own";
import type { Store } from "../../state/store";
import { byId } from "../gallery";
import type { Sliders } from "../records";
import type { Axis } from "./axes";

/** A slider on show, and where it stands. */
export type Setting = [axis: Axis, t: number];

export interface SlidersState {
  code: number;
  mix: Setting[];
}

/** A grid has the same sliders whatever a link says, and only its own steps. */
export function slidersState(store: Store, record: Sliders, axes: Axis[]): Own<SlidersState> {
  const shown = record.grid ? axes : record.shown.map((position) => axes[position]);
  const mix: Codec<Setting[]> = {
    read(text) {
      let steps: Map<unknown, unknown>;
      try {
        steps = new Map(JSON.parse(text));
      } catch {
        return undefined;
      }
      const named = [...steps.keys()].flatMap((name) => axes.find((axis) => axis.name === name) ?? []);
      return (record.grid ? axes : named).map((axis) => {
        const t = Math.max(-axis.extent, Math.min(axis.extent, Number(steps.get(axis.name)) || 0));
        const stride = axis.extent / axis.notches;
        return [axis, record.grid ? Math.round(t / stride) * stride : t];
      });
    },
    write: (settings) => JSON.stringify(settings.map(([{ name }, t]) => [name, Number(t.toPrecision(6))])),
  };
  const initial: SlidersState = { code: 0, mix: shown.map((axis) => [axis, 0]) };
  return ownState(store, "sliders", initial, { code: byId(record), mix });
}
