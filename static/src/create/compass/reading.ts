// What a calibration found: the attributes that go with it, and what to sort next.

import { bySize } from "../../numbers";
import { el, fill, setVariables } from "../../ui/dom";
import { attributeName, signed, trend, whole } from "../../ui/words";
import { doubtful } from "./bearing";
import type { Compass, Section } from "./compass";
import { sideOf } from "./state";
import { tiles } from "./tiles";

const SUGGESTIONS = 6;
const ATTRIBUTES = 5;

export function reading(compass: Compass): Section {
  const next = tiles(compass, "Images to sort next");
  const bars = el("ol.correlations");
  const block = (title: string, aside: string, body: HTMLElement) =>
    el("section", {}, el("header", {}, el("h3", {}, title), el("span.aside", {}, aside)), body);
  const suggestions = block("Sort these next", "The direction is least sure of them.", next.element);

  function bar([attribute, value]: [number, number]) {
    const name = attributeName(compass.study, attribute);
    const parts = [el("span", { title: name }, name), el("i"), el("b", {}, signed(value))];
    const row = el(`li.${trend(value)}`, {}, ...parts);
    setVariables(row, { value });
    return row;
  }

  const { length } = compass.study.names;
  const which =
    length > ATTRIBUTES ? `The ${ATTRIBUTES} largest of ${whole(length)} correlations` : "Correlations";
  const found = block("Towards the right", `${which} with a score, over the pool.`, bars);
  const element = el("div.reading", {}, found, suggestions);
  return {
    element,
    show({ state: { sorted }, images, bearing, correlations }) {
      element.hidden = !bearing;
      if (!bearing) return;
      const unsorted = images.filter((image) => !sideOf(sorted, image));
      const suggested = doubtful(bearing, unsorted, SUGGESTIONS);
      next.show(suggested, sorted);
      suggestions.hidden = !suggested.length;
      const strongest = bySize(correlations.entries(), ([, value]) => value);
      fill(bars, ...strongest.slice(0, ATTRIBUTES).map(bar));
    },
  };
}
