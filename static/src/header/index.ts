import { changes } from "../memo";
import { disclosure } from "../ui/controls";
import { el, fill } from "../ui/dom";
import type { Context } from "../views/view";
import { aboutDirection, provenance } from "./details";
import { figures } from "./figures";
import { finding } from "./finding";
import { notes } from "./notes";
import { picker } from "./picker";

/** Says what the store's direction does. It needs only the index, so it shows before the walks have loaded. */
export function mountHeader(host: HTMLElement, context: Context): void {
  const { study, store, signal } = context;
  const current = () => study.directions[store.state.direction];
  const source = el("span.provenance");
  const sentence = el("p.finding", { "aria-live": "polite" });
  const remarks = el("ul.notes");
  const numbers = el("div.figures");
  const details = disclosure("Details", () => aboutDirection(study, current()));
  const title = el("div.title", {}, picker(context), source, details);
  host.append(el("header.summary", {}, el("div.words", {}, title, sentence), numbers, remarks));

  const turned = changes();
  store.watch((state) => {
    const direction = current();
    const filtered = state.class !== null;
    if (!turned(direction, filtered)) return;
    fill(source, provenance(direction));
    fill(sentence, ...finding(context, direction));
    fill(remarks, ...notes(study, direction, filtered).map((note) => el("li", {}, note)));
    fill(numbers, ...figures(study, direction));
  }, signal);
}
