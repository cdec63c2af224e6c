import type { Study } from "../../data/study";
import { named, oneOf } from "../../state/fragment";
import { ownState } from "../../state/own";
import { button } from "../../ui/controls";
import { type Child, el, fill, setVariables } from "../../ui/dom";
import { frames } from "../../ui/frames";
import { attributeName, counted, fixed, methodName, signed, whole } from "../../ui/words";
import type { Context } from "../../views/view";
import { columnName, Matrix } from "../charts/matrix";
import { go, toViews } from "../choices";
import type { Cells, Figure, Overview } from "../records";
import { bySize, interval, sharedUnit } from "../words";
import { FIGURES, figureColumn } from "./figures";

export type Effects = Record<"effect" | "low" | "high" | "r2", Cells>;

const MOST_COLUMNS = 40;
/** With more directions than this, rows are low. */
const MANY = 24;

/** The attributes that get a column: the held one and the most moved, set under the directions that move them. */
function columnsOf(study: Study, { effect }: Effects, held: number | null): number[] {
  const mover = study.names.map((_, k) => bySize(study.directions.keys(), (d) => effect(d, k))[0]);
  const moved = bySize(study.names.keys(), (k) => effect(mover[k], k));
  const kept = new Set([...new Set(held === null ? moved : [held, ...moved])].slice(0, MOST_COLUMNS));
  const place = (k: number) =>
    Math.abs(effect(mover[k], k)) < study.thresholds.effect ? study.directions.length : mover[k];
  return moved.filter((k) => kept.has(k)).sort((a, b) => place(a) - place(b));
}

/** Directions by attributes, with each direction's figures and a sample of its frames. */
export function effectsTable(context: Context, overview: Overview, cells: Effects): HTMLElement {
  const { study, store, signal } = context;
  const { effect, low, high, r2 } = cells;
  const { baseline } = overview;
  const own = ownState<{ figure: Figure | null; attribute: number | null }>(
    store,
    "overview",
    { figure: null, attribute: null },
    { figure: oneOf(FIGURES.map(({ key }) => key)), attribute: named(study.names) },
  );
  const columns = columnsOf(study, cells, own.get().attribute ?? store.state.held);
  const hint = "Point at a cell to read it; click to see its walks. Click a heading to sort.";
  const matrix = new Matrix("Directions by attributes", 1, hint);
  const figures = FIGURES.map((figure) => figureColumn(study, baseline, figure));
  const wide = columns.length > 20;

  // A strip takes the same width whatever the shape of its frames.
  const { width, height } = overview.samples.find(Boolean) ?? { width: 1, height: 1 };
  const thumbnail = (study.directions.length > MANY ? 36 : wide ? 58 : 64) * Math.min(1, height / width);

  const cell = (d: number, k: number) =>
    matrix.cell({
      value: effect(d, k),
      area: 0.1 + 0.9 * r2(d, k),
      text: `${study.directions[d].name} → ${attributeName(study, k)}: ${signed(effect(d, k))} (${interval(low(d, k), high(d, k))}), mean R² ${fixed(r2(d, k))}`,
      choose: () => go(store, toViews(d, k, effect(d, k))),
    });
  const name = (title: Child, gloss: Child) => el("th.name", { scope: "row" }, title, el("small", {}, gloss));
  const rows = study.directions.map((direction, d) => {
    const pictures = overview.samples[d];
    const chosen = store.state.walk ?? 0;
    const walk = chosen < (pictures?.walks ?? 0) ? chosen : 0;
    const strip = frames(
      study,
      { direction, pictures },
      walk,
      wide ? 3 : columns.length > 14 ? 5 : 7,
      "lazy",
    );
    const open = () => go(store, { page: null, direction: d, walk });
    const { subject, method } = direction;
    return el(
      "tr",
      { "data-direction": direction.name, "aria-current": d === store.state.direction && "true" },
      name(
        button(direction.name, () => go(store, { page: null, direction: d })),
        [methodName(method), subject !== null && attributeName(study, subject)].filter(Boolean).join(" · "),
      ),
      el("td.sample", { click: open }, el("span.thumbnails", {}, ...strip)),
      ...figures.map((figure) => figure.direction(direction)),
      ...columns.map((k) => cell(d, k)),
    );
  });

  const sorter = (text: string, figure: Figure | null, attribute: number | null) => {
    const sort = { figure, attribute };
    return { sort, element: button(text, () => own.set(sort)) };
  };
  const sorters = [
    sorter("Direction", null, null),
    ...FIGURES.map(({ key, title }) => sorter(title, key, null)),
    ...columns.map((k) => sorter(attributeName(study, k), null, k)),
  ];
  const heads = sorters.map(({ element }, i) =>
    i > FIGURES.length ? columnName(element) : el("th", { scope: "col" }, element),
  );
  for (const [i, k] of columns.entries())
    heads[1 + FIGURES.length + i].classList.toggle("held", k === store.state.held);
  const chance =
    baseline &&
    el(
      "tr.baseline",
      {},
      name("Chance", `${counted(baseline.count, "random direction")}`),
      el(
        "td.sample",
        {},
        el("small", {}, `${counted(baseline.walks, "walk")} each; cells give the largest effect`),
      ),
      ...figures.map((figure) => figure.chance()),
      ...columns.map((k) =>
        matrix.cell(
          {
            value: baseline.largest[k],
            text: `The largest effect on ${attributeName(study, k)} among the random directions: ${fixed(baseline.largest[k])} in size`,
            choose: () => own.set({ figure: null, attribute: k }),
          },
          "flat",
        ),
      ),
    );
  const body = el("tbody");
  const top = el(
    "tr",
    {},
    heads[0],
    el("th.pictured", { scope: "col" }, overview.samples.some(Boolean) && "One walk"),
    ...heads.slice(1),
  );
  matrix.table.append(el("thead", {}, top, chance), body);
  matrix.table.classList.add("effects");
  matrix.table.classList.toggle("many", rows.length > MANY);
  setVariables(matrix.table, { cell: wide ? "16px" : "26px", thumbnail: `${thumbnail}px` });

  store.watch(() => {
    const { figure, attribute } = own.get();
    const order = bySize(rows.keys(), (d) =>
      attribute !== null ? effect(d, attribute) : figure ? study.directions[d].summary[figure].value : 0,
    );
    if (order.some((d, i) => body.children[i] !== rows[d])) fill(body, ...order.map((d) => rows[d]));
    for (const [i, { sort }] of sorters.entries())
      heads[i].ariaSort = i && sort.figure === figure && sort.attribute === attribute ? "descending" : null;
  }, signal);

  const unit = sharedUnit(study, study.directions.keys());
  const cut =
    columns.length < study.names.length &&
    `The ${columns.length} most moved of ${whole(study.names.length)} attributes.`;
  const key = el(
    "span.legend",
    {},
    "Colour is mean effect; area is mean R². ",
    baseline && "Grey bands are the range of chance. ",
    cut,
  );
  return el(
    "div.table",
    {},
    el("div.wide", {}, matrix.table),
    el("footer", {}, matrix.readout, key, matrix.legend(unit)),
  );
}
