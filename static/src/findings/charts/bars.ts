import { scaleLinear } from "d3-scale";
import { clamp } from "../../numbers";
import { type Attributes, type Child, el, setText, setVariables } from "../../ui/dom";
import { signed, trend } from "../../ui/words";
import { estimate } from "../words";

export interface Bar {
  label: Child;
  value: number;
  interval?: [low: number, high: number];
  /** Values to set the bar against, each drawn as a tick. */
  ticks?: number[];
  /** Figures in columns between the label and the bar. */
  figures?: Child[];
  /** What it is called when it is read out with its interval, if its label is more than text. */
  name?: string;
  /** The attributes that make the row a button. */
  handle?: Attributes;
}

export type Domain = [low: number, high: number];

/** A domain that takes in zero and every finite value. */
export function domainOf(values: number[]): Domain {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min, Math.max].map((pick) => finite.reduce((a, b) => pick(a, b), 0));
  return low === high ? [-1, 1] : [low, high];
}

/** An element that the stylesheet lays across a track, between two values. It is clipped to the domain. */
export function stretch(kind: string, [low, high]: Domain, a: number, b = a): HTMLElement | null {
  if (Number.isNaN(a) || Number.isNaN(b)) return null;
  const [from, to] = [Math.min(a, b), Math.max(a, b)].map((value) =>
    clamp((value - low) / (high - low), 0, 1),
  );
  const element = el(`i.${kind}`);
  setVariables(element, { from, to });
  return element;
}

function axis(domain: Domain, title: string): HTMLElement {
  const scale = scaleLinear(domain, [0, 1]);
  const format = scale.tickFormat(3);
  const all = scale.ticks(3);
  // A track can be very short.
  const spaced = all.filter((_, i) => all.length <= 3 || (i - all.indexOf(0)) % 2 === 0);
  const ticks = spaced.map((value) => {
    const tick = el("span", {}, value ? format(value) : "0");
    setVariables(tick, { from: scale(value) });
    return tick;
  });
  return el("div.scale", {}, el("span.track", {}, ...ticks), el("span.unit", {}, title));
}

/** A line that gives the interval of the bar under the pointer, the finger or the keyboard. */
function readout(chart: HTMLElement, rows: Element[], bars: Bar[]): HTMLElement {
  const hint = "Each line is a 95% interval.";
  const line = el("span.readout", {}, hint);
  const say = ({ target }: Event) => {
    const bar = bars[rows.findIndex((row) => row.contains(target as Node))];
    setText(line, bar?.interval ? `${bar.name ?? bar.label}: ${estimate(bar.value, ...bar.interval)}` : hint);
  };
  for (const type of ["pointerover", "focusin"]) chart.addEventListener(type, say);
  return line;
}

/** Bars from zero, with their intervals. `head` names the columns of figures. */
export function barChart(bars: Bar[], title: string, options: { domain?: Domain; head?: string[] } = {}) {
  const { head = [] } = options;
  const domain =
    options.domain ??
    domainOf(bars.flatMap((bar) => [bar.value, ...(bar.interval ?? []), ...(bar.ticks ?? [])]));
  const figures = (cells: Child[] = []) => cells.map((cell) => el("span.number", {}, cell));
  const rows = bars.map((bar) =>
    el(
      bar.handle ? "button.line" : "div.line",
      bar.handle,
      el("span.label", {}, bar.label),
      ...figures(bar.figures),
      el(
        "span.track",
        {},
        stretch("zero", domain, 0),
        stretch(`length.${trend(bar.value)}`, domain, 0, bar.value),
        bar.interval && stretch("whisker", domain, ...bar.interval),
        ...(bar.ticks ?? []).map((value) => stretch("notch", domain, value)),
      ),
      el(`span.number.value.${trend(Math.round(100 * bar.value))}`, {}, signed(bar.value)),
    ),
  );
  const names = head.length > 0 && el("div.line.head", {}, el("span"), ...figures(head));
  const chart = el("div.bars", {}, names, ...rows, axis(domain, title));
  if (bars.some((bar) => bar.interval)) chart.lastElementChild?.append(readout(chart, rows, bars));
  setVariables(chart, { figures: head.length ? `repeat(${head.length}, var(--figure))` : " " });
  return chart;
}
