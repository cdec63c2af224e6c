import type { Study } from "../../data/study";
import { addBrush, BRUSH_KEYS } from "../../draw/brush";
import { CLASS_COLOURS } from "../../draw/palette";
import { type Annotation, Plot } from "../../draw/plot";
import { pixelRatio, Raster } from "../../draw/raster";
import { changes, memo } from "../../memo";
import { checkbox } from "../../ui/controls";
import { type Child, el, fill, type Size, setVariables, sizeOf } from "../../ui/dom";
import { attributeName, spaced } from "../../ui/words";
import { addPreview, type Hit, REACH } from "../preview";
import type { Scene } from "../scene";
import type { View } from "../view";
import { fitScales, type Layout, layOut, nearestWalk } from "./layout";
import { drawWalks } from "./marks";
import { addZoom } from "./zoom";

function key(colour: string, text: string): HTMLElement {
  const element = el("span.key", {}, text);
  setVariables(element, { swatch: `var(--${colour})` });
  return element;
}

function legend(study: Study, { focus, state, walks }: Scene): Child[] {
  const { classes } = study.walks;
  if (focus !== null) {
    const name = el("b", {}, attributeName(study, focus));
    return [name, key("rising", "rises"), key("falling", "falls"), `area is ${walks.measure}, outline is R²`];
  }
  if (!classes.length || state.plain)
    return ["Alike walks lie close. Click one, drag to select, scroll to zoom."];
  const named = state.class === null ? [...classes.keys()].slice(0, CLASS_COLOURS) : [state.class];
  const keys = named.map((i) => key(`class-${i % CLASS_COLOURS}`, spaced(classes[i])));
  return [...keys, state.class === null && classes.length > CLASS_COLOURS && "colours repeat"];
}

function rings({ chosen, state }: Scene, { points }: Layout): Annotation[] {
  const ring = (walk: number, kind: string) => ({ x: points[2 * walk], y: points[2 * walk + 1], kind });
  const all = state.pins.map((walk) => ring(walk, "pinned"));
  if (chosen !== null) all.push(ring(chosen, "chosen"));
  if (state.pointed) all.push(ring(state.pointed.walk, "pointed"));
  return all.filter(({ x }) => x >= 0);
}

export const projection: View = {
  name: "projection",
  title: "Projection",
  mount(panel) {
    const { study, store, signal, body, tools, caption, redraw } = panel;
    const plot = new Plot(body, `Projection of the walks. ${BRUSH_KEYS}`);
    const measure = sizeOf(body, redraw, signal);
    const rasterFor = memo(
      ({ width, height }: Size) => new Raster(width, height, pixelRatio(20 * study.walks.count)),
    );
    const [scalesFor, layoutFor] = [memo(fitScales), memo(layOut)];
    const [laidOut, repainted, ringed, explained] = [changes(), changes(), changes(), changes()];
    let latest: { scene: Scene; layout: Layout } | undefined;

    function at(x: number, y: number): Hit | null {
      if (!latest) return null;
      const { walks, shown, focus } = latest.scene;
      const walk = nearestWalk(latest.layout, shown.walks, x, y, REACH);
      return walk === null ? null : { walks, walk, attribute: focus ?? walks.direction.subject };
    }
    const showBrush = addBrush(plot, {
      open: false,
      change: (region, dragging = false) => store.set({ region, dragging }),
      click(x, y, outside) {
        const hit = at(x, y);
        if (hit) store.set({ walk: hit.walk });
        else if (outside) store.set({ region: null });
      },
    });
    addPreview(plot, panel, at);
    const zoom = addZoom(plot, (value) => store.set({ zoom: value }));
    const colour = checkbox("Colour by class", (checked) => store.set({ plain: !checked }));
    fill(tools, study.classOf && colour.element, zoom.element);

    return (scene) => {
      const { state, walks, shown, selection, focus, palette } = scene;
      const size = measure();
      const scales = scalesFor(walks.positions, size);
      const layout = layoutFor(walks.positions, scales, state.zoom);
      latest = { scene, layout };
      if (laidOut(layout)) {
        const axis = (number: number) => `${walks.projection} ${number} (arbitrary units)`;
        plot.drawAxes(layout.bounds, layout.x, layout.y, axis(1), axis(2));
      }
      if (repainted(layout, walks, shown, selection, focus, palette, state.plain)) {
        const raster = rasterFor(size);
        drawWalks(raster, study, scene, layout);
        raster.fit(plot.canvas);
        raster.show(plot.canvas);
      }
      if (ringed(layout, scene.chosen, state.pins, state.pointed)) plot.annotate(rings(scene, layout));
      if (explained(walks, focus, state.plain, state.class)) fill(caption, ...legend(study, scene));
      showBrush(size, layout.x, layout.y, state.region);
      zoom.show(scales, state.zoom);
      colour.show(!state.plain);
    };
  },
};
