// The plots that the page on show can export.

import { readPalette } from "../draw/palette";
import { fixPixelRatio } from "../draw/raster";
import type { Context } from "../state/context";
import { Store } from "../state/store";
import { el, setText, setVariables } from "../ui/dom";
import { VIEWS } from "../views";
import { mountViews } from "../views/explorer";
import { loadScene, sceneMaker } from "../views/scene";
import type { View } from "../views/view";
import { type Drawing, toSvg } from "./svg";

/** Pixels to a CSS pixel in what is exported. */
export const SHARPNESS = 4;
const HEIGHT = 420;
const CHARTS = ".plot, .heatmap, .table, .bars, .tree";

export interface Exportable {
  title: string;
  draw(): Promise<Drawing>;
}

/** Draws a view again out of sight: sharper than a screen, on white, and with its rows unscrolled. */
async function redrawn(context: Context, view: View): Promise<Drawing> {
  const { study, store } = context;
  // Under file:// the pixels of thumbnails cannot be read.
  const state = { ...store.state, hovered: null, pointed: null, dots: true };
  const loaded = await loadScene(study, state);
  const host = el("div.offstage", { inert: true });
  host.classList.toggle("light", matchMedia("(prefers-color-scheme: dark)").matches);
  setVariables(host, { tall: `${view.exportedHeight?.(study) ?? HEIGHT}px` });
  const mounted = new AbortController();
  document.body.append(host);
  try {
    fixPixelRatio(SHARPNESS);
    const draw = mountViews(
      host,
      { ...context, store: new Store(state), signal: mounted.signal },
      [view],
      () => {},
    );
    const scene = sceneMaker(study)(state, loaded, readPalette(host));
    draw(scene);
    const title = `${view.title}: ${scene.walks.direction.name}`;
    const cut = [...host.querySelectorAll(".scroller")].some(
      (each) => each.scrollHeight > each.clientHeight + 1,
    );
    setText(host.querySelector("h3") as Element, cut ? `${title} (not all rows)` : title);
    // A caption is kept only as a key to the colours. The others say what to click.
    host.querySelector(".caption:not(:has(.key))")?.replaceChildren();
    return toSvg(host, title);
  } finally {
    mounted.abort();
    host.remove();
  }
}

function nameOf(chart: Element): string {
  const near = chart.closest("figure, button")?.querySelector("b")?.textContent;
  const section = chart.closest("section")?.ariaLabel ?? chart.closest("[aria-label]")?.ariaLabel;
  return [section, near].filter(Boolean).join(": ") || "Chart";
}

export function exportables(context: Context): Exportable[] {
  const main = document.querySelector("main") as HTMLElement;
  if (main.dataset.page === "explore") {
    return VIEWS.filter((view) => main.querySelector(`[data-view="${view.name}"] canvas:not(.heat)`)).map(
      (view) => ({
        title: view.title,
        draw: () => redrawn(context, view),
      }),
    );
  }
  const charts = [...main.querySelectorAll(CHARTS)].filter((chart) => !chart.parentElement?.closest(CHARTS));
  const names = charts.map(nameOf);
  return charts.map((chart, i) => {
    const count = (among: string[]) => among.filter((name) => name === names[i]).length;
    const title = count(names) > 1 ? `${names[i]} ${count(names.slice(0, i + 1))}` : names[i];
    return { title, draw: async () => toSvg(chart, title) };
  });
}
