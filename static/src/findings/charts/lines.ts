import { scaleLinear } from "d3-scale";
import { Plot } from "../../draw/plot";
import { el } from "../../ui/dom";

export interface Series {
  /** Its classes. With `band` it is filled, and with `dots` it is a dot at each point. */
  kind: string;
  x: number[];
  y: number[];
  /** Written at its last point. */
  label?: string;
}

/** The room that a short label takes, each way. */
const LABEL = 12;
const SIZE = { width: 300, height: 220 };
const BOUNDS = { left: 52, top: 12, right: 282, bottom: 182 };

function scaleFor(values: number[], range: number[]) {
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  return scaleLinear(low === high ? [low - 1, high + 1] : [low, high], range);
}

/** A small plot of a few lines. Its axes also take in the values in `reach`. */
export function lineChart(
  series: Series[],
  xLabel: string,
  yLabel: string,
  reach: { x?: number[]; y?: number[] } = {},
): HTMLElement {
  const plot = new Plot(el("div.curves"), `${yLabel} against ${xLabel}`);
  const along = (axis: "x" | "y") => [...series.flatMap((each) => each[axis]), ...(reach[axis] ?? [])];
  const x = scaleFor(along("x"), [BOUNDS.left + 4, BOUNDS.right]);
  const y = scaleFor(along("y"), [BOUNDS.bottom - 4, BOUNDS.top]);
  plot.canvas.remove();
  plot.svg.attr("role", "img").attr("viewBox", `0 0 ${SIZE.width} ${SIZE.height}`);
  plot.drawAxes(BOUNDS, x, y, xLabel, yLabel);
  const taken: number[][] = [];
  for (const each of series) {
    const points = each.x
      .map((value, i) => [x(value), y(each.y[i])])
      .filter(([a, b]) => Number.isFinite(a + b));
    if (!points.length) continue;
    // A round cap on a line of no length is a dot.
    const path = each.kind.includes("dots") ? `M${points.join("h0M")}h0` : `M${points.join("L")}`;
    const group = plot.svg.append("g").attr("class", `series ${each.kind}`);
    group.append("path").attr("d", path);
    if (!each.label) continue;
    let [left, top] = points[points.length - 1];
    while (taken.some(([a, b]) => Math.abs(a - left) < LABEL && Math.abs(b - top) < LABEL)) top += LABEL;
    taken.push([left, top]);
    group
      .append("text")
      .attr("x", left + 6)
      .attr("y", top + 4)
      .text(each.label);
  }
  return plot.host;
}
