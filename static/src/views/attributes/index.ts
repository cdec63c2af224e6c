import type { Walks } from "../../data/walks";
import type { Palette } from "../../draw/palette";
import { addRuler, rulerHolder } from "../../draw/ruler";
import { changes, memo } from "../../memo";
import type { Selection } from "../../state/selection";
import type { State } from "../../state/state";
import { menu, SEARCH_FROM, search, setPressed } from "../../ui/controls";
import { el, fill, setText, setVariables, sizeOf } from "../../ui/dom";
import { measureAxis, stepAxis, whole } from "../../ui/words";
import type { View } from "../view";
import { columnsOf, ROW, RowPlots } from "./plots";
import { listAttributes, makeRow, moveFocus, type Row } from "./rows";

/** An exported plot has the first so many rows. */
const MOST_EXPORTED = 60;

export const attributes: View = {
  name: "attributes",
  title: "Attributes",
  exportedHeight: (study) => Math.min(MOST_EXPORTED, study.names.length) * ROW + 90,
  mount(panel) {
    const { study, store, signal, body, tools, caption, redraw } = panel;
    let scrolled = 0;
    const scroll = () => {
      scrolled = scroller.scrollTop;
      redraw();
    };
    const canvas = el("canvas");
    const list = el("div.rows", { keydown: moveFocus });
    const scroller = el("div.scroller", { scroll, tabindex: -1 }, el("div.plots", {}, canvas), list);
    const rulers = rulerHolder();
    const track = el("div.plots", {}, rulers);
    body.append(scroller, el("div.foot", {}, track, el("span.mean", {}, "mean")));
    setVariables(body, { row: `${ROW}px` });
    caption.append("Every walk’s scores, and their slopes. Point to highlight, click to hold.");

    const finder = search("Find an attribute", (find) => store.set({ find }), "Find");
    const sort = menu<State["sort"]>(
      "Sort by",
      [
        ["r2", "mean R²"],
        ["effect", "effect"],
        ["name", "name"],
      ],
      (value) => store.set({ sort: value }),
    );
    fill(tools, study.names.length >= SEARCH_FROM && finder.element, sort.element);

    const [viewport, plotSize] = [sizeOf(scroller, redraw, signal), sizeOf(track, redraw, signal)];
    const plotsFor = memo(
      (walks: Walks, shown: Selection, palette: Palette, width: number) =>
        new RowPlots(study, walks, shown, palette, width),
    );
    const rowsFor = memo((walks: Walks, order: State["sort"], find: string): Row[] => {
      const rows = listAttributes(study, walks, order, find).map((k) => makeRow(panel, walks, k));
      fill(
        list,
        ...rows.map(({ element }) => element),
        !rows.length && el("p.empty", {}, "No attribute matches."),
      );
      if (rows.length) rows[0].element.tabIndex = 0;
      scrolled = scroller.scrollTop = 0;
      return rows;
    });
    const [ruled, repainted, pressed] = [changes(), changes(), changes()];

    return (scene) => {
      const { state, walks, selection, limit } = scene;
      const { width } = plotSize();
      const rows = rowsFor(walks, state.sort, state.find);
      const plots = plotsFor(walks, scene.shown, scene.palette, width);
      sort.show(state.sort);
      finder.show(state.find);
      if (pressed(rows, state.held)) {
        for (const { element, attribute } of rows) setPressed(element, attribute === state.held);
        // An attribute held from a link or from the header may be far down the list.
        const top = ROW * rows.findIndex(({ attribute }) => attribute === state.held);
        const { height } = viewport();
        if (top >= 0 && (top + ROW <= scrolled || top >= scrolled + height))
          scroller.scrollTop = top - height / 2;
        scrolled = scroller.scrollTop;
      }
      if (ruled(walks, width)) {
        const { t } = walks.direction;
        const { lines, bars } = columnsOf(width);
        fill(rulers);
        // Code units take too many letters to leave room for more.
        const steps =
          walks.direction.unit === "sigma" ? `score by ${stepAxis(walks.direction)}` : "t (code units)";
        addRuler(rulers, [t[0], t[t.length - 1]], lines, steps);
        addRuler(rulers, [-limit, limit], bars, measureAxis(walks));
      }

      // One canvas holds the rows in view and scrolls with them, however many attributes there are.
      const first = Math.floor(Math.max(0, scrolled) / ROW);
      const visible = rows.slice(first, first + Math.ceil(viewport().height / ROW) + 1);
      if (!repainted(rows, plots, first, visible.length, selection, scene.chosen)) return;
      plots.raster.fit(canvas, visible.length);
      setVariables(canvas, { first, rows: visible.length });
      for (const [i, { attribute, count }] of visible.entries()) {
        plots.draw(attribute, scene);
        plots.raster.show(canvas, i);
        setText(count, selection ? ` · ${whole(selection.fits[attribute].length)} selected` : "");
      }
    };
  },
};
