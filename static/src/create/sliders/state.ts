import { clamp } from "../../numbers";
import type { Context } from "../../state/context";
import type { Codec } from "../../state/fragment";
import { byId, LONGEST_TEXT } from "../../state/fragment";
import { type Own, ownState } from "../../state/own";
import { rounded } from "../../state/state";
import type { Sliders } from "../records";
import type { Axes, Axis } from "./axes";

/** A slider on show, and where it stands. */
/** Each may have to be calibrated, and the page stands still meanwhile. */
const MOST_CARRIED = 12;

export type Setting = [axis: Axis, t: number];

export interface SlidersState {
  code: number;
  mix: Setting[];
}

/** A grid has the same sliders whatever a link says, and only its own steps. */
export function slidersState(
  context: Context,
  record: Sliders,
  { all: axes, carried }: Axes,
): Own<SlidersState> {
  const shown = record.grid ? axes : record.shown.map((position) => axes[position]);
  const mix: Codec<Setting[]> = {
    read(text, skipped) {
      let steps: Map<unknown, unknown>;
      let recipes: Map<unknown, unknown>;
      try {
        const entries: [unknown, unknown, unknown?][] = JSON.parse(text);
        steps = new Map(entries as [unknown, unknown][]);
        recipes = new Map(entries.map(([name, , recipe]) => [name, recipe]));
      } catch {
        return undefined;
      }
      const axisFor = (name: unknown, recipe = recipes.get(name)) =>
        typeof name === "string" && name.length <= LONGEST_TEXT && typeof recipe === "string"
          ? carried(name, recipe)
          : axes.find((axis) => axis.name === name);
      const named = [...steps.keys()]
        .slice(0, axes.length + MOST_CARRIED)
        .flatMap((name) => axisFor(name) ?? []);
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
    write: (settings) =>
      JSON.stringify(
        settings.map(([{ name, recipe }, t]) => [name, rounded(t), ...(recipe ? [recipe] : [])]),
      ),
  };
  const initial: SlidersState = { code: 0, mix: shown.map((axis) => [axis, 0]) };
  return ownState(context, "sliders", initial, { code: byId(record.ids), mix });
}
