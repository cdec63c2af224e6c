// Explanations in place. They open on a press, so that a finger and a keyboard reach them as a mouse does.

import { withCard } from "./controls";
import { type Child, el } from "./dom";

/** A paragraph, or its pieces. */
type Paragraph = Child | Child[];

const paragraphs = (all: Paragraph[]) => () =>
  all.filter(Boolean).map((each) => el("p", {}, ...[each].flat()));

/** A word or figure with a dotted line under it, which opens its explanation. */
export const term = (label: string, ...explanation: Paragraph[]) =>
  withCard(el("button.term", { type: "button" }, label), label, paragraphs(explanation), "brief");

/** A question mark, to follow the heading of a chart or a control called `name`. */
export const hint = (name: string, ...explanation: Paragraph[]) =>
  withCard(
    el("button.help", { type: "button", "aria-label": `What is this: ${name}` }),
    name,
    paragraphs(explanation),
    "brief",
  );
