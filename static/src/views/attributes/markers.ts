import { LINE_TOP, series } from "../../data/walks";
import { valueAt } from "../../numbers";
import { el, fill } from "../../ui/dom";
import type { Scene } from "../scene";
import type { Panel } from "../view";
import { PLOTS, ROW } from "./plots";

/** A dot on each row's dark line, at the player's step. The function that it gives says which rows are in view. */
export function addMarkers(host: HTMLElement, { study, playhead }: Panel) {
  const layer = host.appendChild(el("div"));
  let markers: { element: HTMLElement; line: Uint16Array; top: number }[] = [];
  let width = 0;

  function follow() {
    const { position, last } = playhead;
    for (const { element, line, top } of markers) {
      const down = top + (PLOTS.height - 1) * (1 - valueAt(line, position) / LINE_TOP);
      element.style.translate = `${(width * position) / last}px ${down}px`;
    }
  }
  playhead.watch(follow);

  return ({ walks, chosen }: Scene, attributes: number[], first: number, across: number) => {
    width = across;
    markers =
      chosen === null
        ? []
        : attributes.map((k, i) => ({
            element: el("span.marker"),
            line: series(study, walks.lines, k, chosen),
            top: (first + i) * ROW + PLOTS.top,
          }));
    fill(layer, ...markers.map(({ element }) => element));
    follow();
  };
}
