// The plots that the page on show can export.

import { readPalette } from "../draw/palette";
import { fixPixelRatio } from "../draw/raster";
import { mountViews } from "../explorer";
import { sceneLoader, sceneMaker } from "../state/scene";
import { Store } from "../state/store";
import { el, setText, setVariables } from "../ui/dom";
import { VIEWS } from "../views";
import { ROW } from "../views/attributes/plots";
import type { Context, View } from "../views/view";
import { type Drawing, toSvg } from "./svg";

/** Pixels to a CSS pixel in what is exported. */
export const SHARPNESS = 4;
const MOST_ROWS = 60;
const CHARTS = ".plot, .heatmap, .matrix, .bars, .tree";

export interface Exportable {
  title: string;
  draw(): Promise<Drawing>;
}

/** Draws a view again out of sight: sharper than a screen, on white, and with its rows unscrolled. */
async function redrawn({ study, store }: Context, view: View): Promise<Drawing> {
  const state = { ...store.state, hovered: null, pointed: null };
  const loaded = await sceneLoader(study)(state);
  const host = el("div.offstage", { inert: true });
  host.classList.toggle("light", matchMedia("(prefers-color-scheme: dark)").matches);
  const rows = Math.min(MOST_ROWS, study.names.length);
  setVariables(host, {
    tall: `${view.name === "attributes" ? rows * ROW + 90 : view.name === "distances" ? 240 : 420}px`,
  });
  const mounted = new AbortController();
  document.body.append(host);
  try {
    fixPixelRatio(SHARPNESS);
    const draw = mountViews(
      host,
      { study, store: new Store(state), signal: mounted.signal },
      [view],
      () => {},
    );
    const scene = sceneMaker(study)(state, loaded, readPalette(host));
    draw(scene);
    const title = `${view.title}: ${scene.walks.direction.name}`;
    setText(host.querySelector("h3") as Element, title);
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
    return VIEWS.filter((view) => main.querySelector(`[data-view="${view.name}"] canvas`)).map((view) => ({
      title: view.title,
      draw: () => redrawn(context, view),
    }));
  }
  const charts = [...main.querySelectorAll(CHARTS)].filter((chart) => !chart.parentElement?.closest(CHARTS));
  const names = charts.map(nameOf);
  return charts.map((chart, i) => {
    const count = (among: string[]) => among.filter((name) => name === names[i]).length;
    const title = count(names) > 1 ? `${names[i]} ${count(names.slice(0, i + 1))}` : names[i];
    return { title, draw: async () => toSvg(chart, title) };
  });
}
