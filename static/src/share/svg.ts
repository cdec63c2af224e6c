// Copies a plot from the page into an SVG file of plain shapes, text and images, which any editor can open.
// Frames are left out: under file:// their pixels cannot be read.

import typeface from "@fontsource-variable/source-sans-3/files/source-sans-3-latin-wght-normal.woff2";
import { boxes, node, paint } from "./shapes";

const MARGIN = 10;
const LEFT_OUT = ".tools, [popover], .frame, .pictured, .readout, .marker";
const STROKE = ["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
const FONT = ["font-family", "font-size", "font-weight", "font-style"];

const copied = (style: CSSStyleDeclaration, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

function shapes(element: SVGGraphicsElement, style: CSSStyleDeclaration): Element[] {
  const { a, b, c, d, e, f } = element.getScreenCTM() ?? new DOMMatrix();
  const own = [...element.attributes].filter(({ name }) => !["class", "style"].includes(name));
  const attributes = {
    ...Object.fromEntries(own.map(({ name, value }) => [name, value])),
    ...copied(style, [...STROKE, ...(element.tagName === "text" ? [...FONT, "text-anchor"] : [])]),
    ...paint("fill", style.fill, Number(style.fillOpacity)),
    ...paint("stroke", style.stroke, Number(style.strokeOpacity)),
    transform: `matrix(${[a, b, c, d, e, f]})`,
  };
  const text = element.tagName === "text" ? (element.textContent ?? "") : "";
  const shape = node(element.tagName, attributes, text);
  // A label's halo goes under it, which not every program does on being told the order.
  return text && style.stroke !== "none"
    ? [shape, node("text", { ...attributes, stroke: "none" }, text)]
    : [shape];
}

/** A text node, a line at a time, where the page has set it. */
function lines(text: Text, style: CSSStyleDeclaration): Element[] {
  const upright = style.writingMode !== "horizontal-tb";
  const found: { box: DOMRect; words: string[] }[] = [];
  const range = new Range();
  for (const word of text.data.matchAll(/\S+/g)) {
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    const last = found.at(-1);
    if (last && (upright || Math.abs(last.box.top - box.top) < 2)) last.words.push(word[0]);
    else if (box.width) found.push({ box, words: [word[0]] });
  }
  return found.map(({ box, words }) => {
    const place = upright
      ? `translate(${box.x + box.width / 2},${box.bottom}) rotate(-90)`
      : `translate(${box.x},${box.y + box.height / 2})`;
    const attributes = {
      ...copied(style, FONT),
      ...paint("fill", style.color),
      transform: place,
      dy: "0.33em",
    };
    return node("text", attributes, words.join(" "));
  });
}

function trace(element: Element, clips: Element[]): Element[] {
  const style = getComputedStyle(element);
  if (element.matches(LEFT_OUT) || style.display === "none" || style.visibility === "hidden") return [];
  const { x, y, width, height } = element.getBoundingClientRect();
  let parts: Element[];
  if (element instanceof HTMLCanvasElement) {
    const image = node("image", { x, y, width, height, preserveAspectRatio: "none" });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", element.toDataURL());
    parts = [image];
  } else if (element instanceof SVGGeometryElement || element instanceof SVGTextElement) {
    parts = shapes(element, style);
  } else {
    const children = [...element.childNodes].flatMap((child) =>
      child instanceof Element ? trace(child, clips) : child instanceof Text ? lines(child, style) : [],
    );
    parts = [...(element instanceof HTMLElement ? boxes(element) : []), ...children];
  }
  const group: Record<string, string> = style.opacity === "1" ? {} : { opacity: style.opacity };
  if (style.overflowX === "hidden" && parts.length) {
    // Letters may stand taller than their line.
    const limits = node("rect", { x, y: y - 2, width, height: height + 4 });
    group["clip-path"] = `url(#clip-${clips.length})`;
    clips.push(node("clipPath", { id: `clip-${clips.length}` }, limits));
  }
  return Object.keys(group).length ? [node("g", group, ...parts)] : parts;
}

export interface Drawing {
  title: string;
  text: string;
  width: number;
  height: number;
}

export function toSvg(element: Element, title: string): Drawing {
  element.classList.add("exporting");
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x - MARGIN, box.y - MARGIN];
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side) + 2 * MARGIN);
  const clips: Element[] = [];
  const parts = trace(element, clips);
  element.classList.remove("exporting");
  const paper = paint("fill", getComputedStyle(element).getPropertyValue("--paper"));
  const svg = node(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "text-rendering": "geometricPrecision" },
    node("title", {}, title),
    node("defs", {}, ...clips),
    node("rect", { width, height, ...paper }),
    node("g", { transform: `translate(${-x},${-y})` }, ...parts),
  );
  // Added as text, because the page's content policy refuses a style element.
  const font = `<style>@font-face{font-family:"Source Sans 3";font-weight:200 900;src:url(${typeface})}</style>`;
  return {
    title,
    text: new XMLSerializer().serializeToString(svg).replace(/<\/svg>$/, `${font}$&`),
    width,
    height,
  };
}

/** The largest canvas that phones allow. */
const MOST_PIXELS = 16_000_000;

export async function toPng({ text, width, height }: Drawing, ratio: number): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const scale = Math.min(ratio, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
