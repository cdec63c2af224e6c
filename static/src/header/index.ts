import { loadDetail } from "../data/study";
import { changes } from "../memo";
import type { Context } from "../state/context";
import { toEvidence } from "../state/state";
import { disclosure, link } from "../ui/controls";
import { el, fill } from "../ui/dom";
import { conclusion } from "./conclusion";
import { aboutDirection } from "./details";
import { figures } from "./figures";
import { finding } from "./finding";
import { notes } from "./notes";
import { picker } from "./picker";

/** Says what the store's direction does. It needs no columns, so it shows before the walks have loaded. */
export function mountHeader(host: HTMLElement, context: Context): void {
  const { study, store, signal } = context;
  const current = () => study.directions[store.state.direction];
  const verdict = el("p.conclusion");
  const sentence = el("p.finding");
  const words = el("div.said", { "aria-live": "polite" }, verdict, sentence);
  const remarks = el("ul.notes");
  const numbers = el("div.figures");
  const details = disclosure("Details", () => aboutDirection(study, current()));
  const weakest = link("Where it does least", () => store.set(toEvidence(current().subject, "least")));
  const photos = study.photos && link("What the photos show", () => store.set({ page: "photos" }));
  const title = el("div.title", {}, picker(context), details, weakest, photos);
  const header = el("header.summary", {}, title, words, numbers, remarks);
  host.append(header);

  const turned = changes();
  store.watch(async (state) => {
    const direction = current();
    const filtered = state.class !== null;
    if (!turned(direction, filtered)) return;
    weakest.hidden = direction.subject === null || study.walks.count < 2;
    fill(numbers, ...figures(study, direction));
    // Until the record comes, the stylesheet hides what was said of the direction before.
    header.ariaBusy = "true";
    // The explorer under the header reports a record that will not load.
    const attributes = (await loadDetail(study, direction).catch(() => null))?.attributes;
    if (direction !== current()) return;
    fill(verdict, attributes && conclusion(direction, attributes));
    fill(sentence, ...(attributes ? finding(context, direction, attributes) : []));
    fill(
      remarks,
      ...(attributes ? notes(study, direction, attributes, filtered) : []).map((note) => el("li", {}, note)),
    );
    header.ariaBusy = "false";
  }, signal);
}
