import { type Walks, walksLoader } from "./data/walks";
import { readPalette } from "./draw/palette";
import { changes, memo } from "./memo";
import { sceneMaker } from "./state/scene";
import { el, failure } from "./ui/dom";
import type { Context, View } from "./views/view";

function mountView(grid: HTMLElement, view: View, context: Context, redraw: () => void) {
  const tools = el("div.tools");
  const caption = el("p.caption");
  const body = el("div.body", { "data-view": view.name });
  const head = el("header", {}, el("h3", {}, view.title), tools, caption);
  grid.append(el(`section.panel.${view.name}`, { "aria-label": view.title }, head, body));
  return view.mount({ ...context, body, tools, caption, redraw });
}

/** Shows linked views of the store's direction. Explorers share nothing but what their contexts share. */
export function mountExplorer(host: HTMLElement, context: Context, views: View[]): void {
  const { study, store, signal } = context;
  const grid = el("div.views");
  const explorer = el("div.explorer", {}, grid);
  host.append(explorer);

  const load = walksLoader(study);
  const makeScene = sceneMaker(study);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const palette = memo((_dark: boolean) => readPalette(explorer));
  const draws = views
    .filter((view) => view.applies?.(study) ?? true)
    .map((view) => mountView(grid, view, context, redraw));
  const wanted = changes();
  let walks: Walks | null = null;
  let request = 0;
  let scheduled = false;

  function fail(error: unknown) {
    walks = null;
    explorer.append(failure(error));
    explorer.ariaBusy = "false";
  }

  function redraw() {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      if (!walks || signal.aborted) return;
      try {
        const scene = makeScene(store.state, walks, palette(dark.matches));
        for (const draw of draws) draw(scene);
        if (explorer.ariaBusy !== "false") explorer.ariaBusy = "false";
      } catch (error) {
        fail(error);
        throw error;
      }
    });
  }

  async function reload() {
    const mine = ++request;
    walks = null;
    explorer.ariaBusy = "true";
    explorer.querySelector(".failure")?.remove();
    try {
      const loaded = await load(study.directions[store.state.direction], store.state.measure);
      if (mine === request) walks = loaded;
      redraw();
    } catch (error) {
      if (mine === request) fail(error);
    }
  }

  dark.addEventListener("change", redraw, { signal });
  store.watch(({ direction, measure }) => (wanted(direction, measure) ? reload() : redraw()), signal);
}
