import { loadDetail } from "../data/study";
import { changes } from "../memo";
import type { Context } from "../state/context";
import { toEvidence } from "../state/state";
import { disclosure, link } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { aboutDirection, provenance } from "./details";
import { figures } from "./figures";
import { finding } from "./finding";
import { notes } from "./notes";
import { picker } from "./picker";

/** Says what the store's direction does. It needs no columns, so it shows before the walks have loaded. */
export function mountHeader(host: HTMLElement, context: Context): void {
  const { study, store, signal } = context;
  const current = () => study.directions[store.state.direction];
  const source = el("span.provenance");
  const sentence = el("p.finding", { "aria-live": "polite" });
  const remarks = el("ul.notes");
  const numbers = el("div.figures");
  const details = disclosure("Details", () => aboutDirection(study, current()));
  const weakest = link("Where it does least", () => store.set(toEvidence(current().subject, "least")));
  const title = el("div.title", {}, picker(context), source, details, weakest);
  host.append(el("header.summary", {}, el("div.words", {}, title, sentence), numbers, remarks));

  const turned = changes();
  store.watch(async (state) => {
    const direction = current();
    const filtered = state.class !== null;
    if (!turned(direction, filtered)) return;
    weakest.hidden = direction.subject === null || study.walks.count < 2;
    fill(source, provenance(direction));
    fill(numbers, ...figures(study, direction));
    // The explorer under the header reports a record that will not load.
    const detail = await loadDetail(study, direction).catch(() => null);
    if (direction !== current()) return;
    const noted = detail ? notes(study, direction, detail.attributes, filtered) : [];
    fill(sentence, ...(detail ? finding(context, direction, detail.attributes) : []));
    fill(remarks, ...noted.map((note) => el("li", {}, note)));
  }, signal);
}
