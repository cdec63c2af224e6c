import { bySize } from "../../numbers";
import type { Context } from "../../state/context";
import { UNSELECTED } from "../../state/state";
import { type Child, el } from "../../ui/dom";
import { section } from "../../ui/text";
import { attributeName, digitsFor, fixed, signed } from "../../ui/words";
import { barChart } from "../charts/bars";
import { lineChart } from "../charts/lines";
import { heatmap } from "../charts/matrix";
import { between, inThird, selecting } from "../choices";
import { prose } from "../layout";
import type { Cells, Explanation, Interaction, Model } from "../records";
import { treeChart } from "./tree";

const MOST_TERMS = 10;

/** A model under its held-out figures. What it says is drawn only if it beats the mean. */
function modelSection(title: string, model: Model, draw: () => Child[], beyond = ""): HTMLElement {
  const figures = `R² ${fixed(model.r2)} · RMSE ${fixed(model.rmse, 3)} · MAE ${fixed(model.mae, 3)}`;
  const element = section(
    title,
    el("p.judged", {}, !model.found && el("b", {}, `no explanation found${beyond}`), figures),
    ...(model.found ? draw() : []),
  );
  element.classList.add("model");
  return element;
}

function interactionChart(
  { study, store }: Context,
  { attributes, x, y, values }: Interaction,
  unit: string,
) {
  const [across, down] = attributes.map((k) => attributeName(study, k));
  const write = (side: number, value: number) =>
    fixed(value, digitsFor(study.attributes[attributes[side]].sd));
  /** The walks that start nearer to one point of the grid than to its neighbours. */
  const near = (side: number, grid: number[], i: number) => {
    const half = (j: number) => (j in grid ? (grid[i] + grid[j]) / 2 : undefined);
    return between(attributes[side], half(i - 1), half(i + 1));
  };
  const top = y.length - 1;
  return [
    prose(`What ${across} and ${down} add together, beyond their shapes.`),
    heatmap({
      label: `Interaction of ${across} and ${down}`,
      rows: y.map((value) => write(1, value)).reverse(),
      columns: x.map((value) => write(0, value)),
      axes: [`starting ${down} (raw score)`, `starting ${across} (raw score)`],
      limit: Math.max(...values.flat().map(Math.abs)) || 1,
      unit,
      hint: "Click a cell to select the walks that start there.",
      cell: (row, i) => ({
        value: values[i][top - row],
        text: `${across} ${write(0, x[i])} and ${down} ${write(1, y[top - row])}: ${signed(values[i][top - row])}`,
        choose: () => store.set({ ...UNSELECTED, when: [...near(0, x, i), ...near(1, y, top - row)] }),
      }),
    }),
  ];
}

/** The white-box models of one attribute's effect, which is in `unit`. */
export function modelSections(
  context: Context,
  explanation: Explanation,
  thirds: Cells,
  unit: string,
): Child[] {
  const { study, store } = context;
  const { linear, additive, tree } = explanation;
  const { interaction } = additive;

  function weights(): Child[] {
    const { terms } = linear;
    const bars = bySize(terms.keys(), (i) => terms[i].weight)
      .slice(0, MOST_TERMS)
      .map((i) => ({
        label: attributeName(study, terms[i].attribute),
        value: terms[i].weight,
        handle: selecting(store, inThird(thirds, terms[i].attribute, 2)),
      }));
    return [
      prose(
        `What starting one s.d. higher adds to the mean effect of ${signed(linear.mean)}. Click an attribute to select its high third.`,
        terms.length > MOST_TERMS && ` These are the largest of ${terms.length} terms.`,
      ),
      barChart(bars, `change of effect (${unit})`),
    ];
  }

  function shapes(): Child[] {
    const reach = { y: [0, ...additive.shapes.flatMap(({ y }) => y)] };
    const chart = ({ attribute, x, y }: (typeof additive.shapes)[number]) => {
      const zero = { kind: "straight", x: [x[0], x[x.length - 1]], y: [0, 0] };
      const across = `starting ${attributeName(study, attribute)} (raw score)`;
      const groups = ["low", "middle", "high"].map((name, level) =>
        el("button", selecting(store, inThird(thirds, attribute, level)), name),
      );
      return el(
        "figure",
        {},
        lineChart([zero, { kind: "smooth", x, y }], across, `added effect (${unit})`, reach),
        el("div.chips", {}, "Select a third", ...groups),
      );
    };
    return [
      prose(
        `A shape for each starting attribute that helps. They add to the mean effect of ${signed(additive.mean)}.`,
      ),
      el("div.multiples.broad", {}, ...additive.shapes.map(chart)),
    ];
  }

  return [
    modelSection("Tree", tree, () => [
      prose(`Each node gives its walks’ mean effect, in ${unit}. Click one to select them.`),
      treeChart(context, tree.nodes),
    ]),
    modelSection("Additive model", additive, shapes),
    interaction &&
      modelSection(
        `With the interaction of ${interaction.attributes.map((k) => attributeName(study, k)).join(" and ")}`,
        interaction,
        () => interactionChart(context, interaction, unit),
        additive.found ? " beyond the additive model" : "",
      ),
    modelSection("Linear model", linear, weights),
  ];
}
