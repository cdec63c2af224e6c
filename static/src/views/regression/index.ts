import type { Walks } from "../../data/walks";
import { addBrush, BRUSH_KEYS } from "../../draw/brush";
import { boundsOf, Plot } from "../../draw/plot";
import { changes, memo } from "../../memo";
import { button, checkbox } from "../../ui/controls";
import { type Size, setText, sizeOf } from "../../ui/dom";
import { counted, measureAxis, whole } from "../../ui/words";
import { addPreview } from "../preview";
import type { Scene } from "../scene";
import type { View } from "../view";
import { attributeLabels, pointedRing } from "./labels";
import { FitPoints } from "./points";

const FAR = Number.POSITIVE_INFINITY;

function describe({ selection, shown }: Scene): string {
  if (!selection) return "A point for each walk and attribute. Drag to select some.";
  const fits = selection.fits.reduce((sum, walks) => sum + walks.length, 0);
  return `${counted(fits, "fit")} selected, in ${whole(selection.walks.length)} of ${counted(shown.walks.length, "walk")}`;
}

export const regression: View = {
  name: "regression",
  title: "Regression",
  mount(panel) {
    const { study, store, signal, body, tools, caption, redraw } = panel;
    const { thresholds } = study;
    const plot = new Plot(body, `Regression plot. ${BRUSH_KEYS}`);
    const measure = sizeOf(body, redraw, signal);
    const layout = memo((walks: Walks, limit: number, size: Size) => new FitPoints(walks, limit, size));
    const [laidOut, repainted, relabelled] = [changes(), changes(), changes()];
    let find: FitPoints["nearest"] | undefined;
    let latest: Scene;

    const at = (x: number, y: number) =>
      find?.(x, y, latest.selection ?? latest.shown, latest.state.held) ?? null;
    const showBrush = addBrush(plot, {
      open: true,
      change: (fits, dragging = false) => store.set({ fits, dragging }),
      // Nearly every spot has a fit in reach, so a click outside the brush clears it whatever lies there.
      click: (x, y, outside) =>
        store.set(outside ? { fits: null } : { walk: at(x, y)?.walk ?? store.state.walk }),
    });
    addPreview(plot, panel, at);
    const only = checkbox("Held attribute only", (checked) => store.set({ only: checked }));
    const good = button(`Select R² ≥ ${thresholds.r2}`, () =>
      store.set({ fits: [-FAR, thresholds.r2, FAR, FAR] }),
    );
    tools.append(only.element, good);

    function drawFrame({ x, y }: FitPoints, walks: Walks, size: Size) {
      const bounds = boundsOf(size);
      const { left, top, right, bottom } = bounds;
      plot.drawAxes(bounds, x, y, measureAxis(walks), "goodness of fit (R²)");
      const corner = (sign: number, edge: number) =>
        `M${x(sign * thresholds.effect)},${top}V${y(thresholds.r2)}H${edge}`;
      plot.guides.selectChildren().remove();
      plot.guides.append("path").attr("d", `M${x(0)},${top}V${bottom}`);
      // The threshold on effect is another raw slope for each attribute, so it has no place on that axis.
      if (walks.measure === "slope") return;
      plot.guides
        .append("path")
        .attr("class", "threshold")
        .attr("d", corner(-1, left) + corner(1, right));
      const name = (text: string, edge: number, anchor: string) =>
        plot.guides
          .append("text")
          .attr("x", edge)
          .attr("y", y(thresholds.r2) + 13)
          .attr("text-anchor", anchor)
          .text(text);
      name("↑ falling trends", left + 6, "start");
      name("rising trends ↑", right, "end");
    }

    return (scene) => {
      const { state, walks, shown, selection, focus, palette } = scene;
      const size = measure();
      const points = layout(walks, scene.limit, size);
      latest = scene;
      if (laidOut(points)) {
        drawFrame(points, walks, size);
        find = points.nearest.bind(points);
      }
      if (repainted(points, shown, selection, focus, palette)) points.draw(plot.canvas, scene);
      if (relabelled(points, focus, !selection, state.pointed)) {
        const names = attributeLabels(study, scene, points.x, points.y, boundsOf(size));
        plot.annotate([...names, ...pointedRing(study, scene, points.x, points.y)]);
      }
      // A brush in the other measure's units has no place on this axis, unless it takes the whole of it.
      const placed = !state.brushed || (state.fits?.[0] === -FAR && state.fits[2] === FAR);
      showBrush(size, points.x, points.y, placed ? state.fits : null);
      only.element.hidden = state.held === null;
      only.show(state.only);
      setText(caption, describe(scene));
      body.dataset.selectedWalks = String(selection?.walks.length ?? 0);
    };
  },
};
