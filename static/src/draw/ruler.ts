import { axisBottom } from "d3-axis";
import { scaleLinear } from "d3-scale";
import { select } from "d3-selection";

/** Adds a labelled axis to an SVG that lies under small plots. `range` is in CSS pixels. */
export function addRuler(svg: SVGSVGElement, domain: number[], range: number[], title: string): void {
  const axis = axisBottom(scaleLinear(domain, range))
    .ticks(range[1] - range[0] < 120 ? 2 : 3)
    .tickSize(3)
    .tickSizeOuter(0);
  select(svg).append("g").attr("class", "ruler").call(axis);
  select(svg)
    .append("text")
    .attr("class", "axis-title")
    .attr("x", (range[0] + range[1]) / 2)
    .attr("y", 29)
    .text(title);
}

export function rulerHolder(): SVGSVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.classList.add("axes");
  return svg;
}
