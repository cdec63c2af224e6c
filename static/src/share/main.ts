// The Share card: the view on show as an article's figure, an embedded frame, a file or a command.

import type { Detail } from "../data/bundle";
import { loadColumn } from "../data/records";
import { readPalette } from "../draw/palette";
import { provide } from "../pages/parts";
import { writeFragment } from "../state/fragment";
import { sceneLoader, sceneMaker } from "../state/scene";
import { button, checkbox, menu } from "../ui/controls";
import { type Child, el, fill, setText } from "../ui/dom";
import { download } from "../ui/download";
import { VIEWS } from "../views";
import type { Context } from "../views/view";
import { type Exportable, exportables, SHARPNESS } from "./plots";
import { embedCode, figureBlock, figureCommand } from "./snippets";
import { toPng } from "./svg";
import { selectionTable, summaryTable } from "./tables";

const USUAL = ["regression", "attributes", "images"];

const row = (...children: Child[]) => el("div.choices", {}, ...children);

/** The page's state, with what it leaves to a default made plain for the command. */
function spelledOut(fragment: string): string {
  const parts = new URLSearchParams(fragment.slice(1));
  const shown = document.querySelector<HTMLElement>(
    "main :is(.stage [data-walk], [data-walk][aria-pressed=true])",
  )?.dataset.walk;
  if (shown && !parts.has("walk")) parts.set("walk", shown);
  const sides = [...document.querySelectorAll("main [data-side] h2")].map((side) => side.textContent ?? "");
  const other = sides[parts.has("compare.right") ? 0 : 1];
  if (other) parts.set("compare.with", other);
  return `#${parts.toString().replaceAll("%2C", ",")}`;
}

function share(host: HTMLElement, _tools: HTMLElement, context: Context): void {
  const { study, store } = context;
  const { state } = store;
  const fragment = writeFragment(study, state);
  const status = el("p.aside", { role: "status" });
  const action = (label: string, work: () => Promise<string>) =>
    button(label, async () => {
      host.ariaBusy = "true";
      setText(status, await work().catch((error) => error.message));
      host.ariaBusy = "false";
    });

  function copier(label: string, field: HTMLTextAreaElement, text: () => string) {
    return action(label, async () => {
      field.value = text();
      field.select();
      try {
        await navigator.clipboard.writeText(field.value);
        return "Copied.";
      } catch {
        return "This browser does not let the page copy. The text is selected: copy it yourself.";
      }
    });
  }
  const saver = (label: string, name: string, content: () => Promise<Blob>) =>
    action(label, async () => {
      download(await content(), name);
      return `Saved ${name}.`;
    });

  const offered = state.page ? [] : VIEWS.filter((view) => view.applies?.(study) ?? true);
  const views = new Set(USUAL.filter((name) => offered.some((view) => view.name === name)));
  const ordered = () => [...views].sort((a, b) => Number(a === "images") - Number(b === "images"));
  const snippet = el(
    "textarea",
    { readonly: true, rows: 4, "aria-label": "Text to paste" },
    figureBlock(fragment, ordered()),
  );
  const ticks = offered.map(({ name, title }) => {
    const tick = checkbox(title, (checked) => {
      views[checked ? "add" : "delete"](name);
      snippet.value = figureBlock(fragment, ordered());
    });
    tick.show(views.has(name));
    return tick.element;
  });

  const plots = exportables(context);
  let plot = plots[0];
  const options = plots.map((each): [Exportable, string] => [each, each.title]);
  const choice = menu("Plot", options, (chosen) => {
    plot = chosen;
  });

  async function selection(): Promise<Blob> {
    const scene = sceneMaker(study)(state, await sceneLoader(study)(state), readPalette(host));
    const { columns } = await study.record<Detail>(scene.walks.direction.detail);
    const slopes = await loadColumn<Float32Array>(study.root, columns.slope);
    return new Blob(selectionTable(study, scene, slopes), { type: "text/csv" });
  }

  const link = spelledOut(fragment);
  const commands =
    state.page === "photos"
      ? ["dimensions", "images"].map((matrix) => figureCommand(`${link}&photos.matrix=${matrix}`, matrix))
      : [figureCommand(link, "figure")];
  const command = el(
    "textarea",
    { readonly: true, rows: 2 * commands.length, "aria-label": "Command" },
    commands.join("\n"),
  );
  // A direction from the Compass is not in the study, and walks made elsewhere have no generator here.
  const rendered = !study.supplied && state.page !== "compass";
  fill(
    host,
    el("h2", {}, "Share this view"),
    el("h3", {}, "In an article, or on another site"),
    ticks.length > 0 && row(...ticks),
    snippet,
    row(
      copier("Copy as figure", snippet, () => figureBlock(fragment, ordered())),
      copier("Copy as iframe", snippet, () => embedCode(fragment, ordered(), study.title)),
    ),
    el("h3", {}, "For a paper"),
    plots.length > 0 &&
      row(
        choice.element,
        saver(
          "Save SVG",
          "plot.svg",
          async () => new Blob([(await plot.draw()).text], { type: "image/svg+xml" }),
        ),
        saver("Save PNG", "plot.png", async () => toPng(await plot.draw(), SHARPNESS)),
      ),
    row(
      saver("Summary as LaTeX", "summary.tex", async () => new Blob([summaryTable(study)])),
      saver("Selection as CSV", "selection.csv", selection),
    ),
    rendered && el("h3", {}, "Frames at full resolution"),
    rendered && el("p", {}, "Run this in the study’s folder. A name that ends in .webp gives an animation."),
    rendered && command,
    rendered && row(copier("Copy command", command, () => command.value)),
    status,
  );
}

provide({ share });
