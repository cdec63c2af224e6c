// Numbers as text for other programs. Names stay text in both.

import type { Estimate } from "../data/bundle";
import type { Study } from "../data/study";
import { FIGURES, type Figure } from "../ui/figures";
import { attributeName, fixed, sameUnit } from "../ui/words";
import type { Scene } from "../views/scene";

const COMMANDS: Record<string, string> = {
  "\\": "textbackslash",
  "~": "textasciitilde",
  "^": "textasciicircum",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
};

/** In braces, since a row that begins with [ or * would be read as part of the line break before it. */
const latex = (text: string) =>
  `{${text.replace(/\s+/g, " ").replace(/[\\~^<>|&%$#_{}]/g, (sign) => (COMMANDS[sign] ? `\\${COMMANDS[sign]}{}` : `\\${sign}`))}}`;

function estimate({ value, low, high }: Estimate, { key, write }: Figure): string {
  if (!Number.isFinite(value)) return "--";
  // A share is written as a fraction, since % begins a comment.
  const [middle, from, to] = [value, low, high].map((each) =>
    (key === "informativeness" ? fixed(each) : write(each)).replace("−", "-").replace("–", ""),
  );
  return Number.isFinite(low + high) ? `$${middle}$ {\\scriptsize $[${from}, ${to}]$}` : `$${middle}$`;
}

export function summaryTable(study: Study): string {
  const mixed = !sameUnit(study, [...study.directions.keys()]);
  const rows = study.directions.map(({ name, unit, subject, summary }) => [
    latex(name) + (mixed && unit === "raw" ? "$^\\dagger$" : ""),
    subject === null ? "--" : latex(attributeName(study, subject)),
    ...FIGURES.map((figure) => (subject === null ? "--" : estimate(summary[figure.key], figure))),
  ]);
  const head = ["Direction", "Subject", ...FIGURES.map(({ title }) => title)];
  const note = "\\multicolumn{6}{l}{\\scriptsize $^\\dagger$Strength is per code unit, not per $\\sigma$.}";
  const line = (cells: string[]) => `${cells.join(" & ")} \\\\`;
  return [
    `% Needs \\usepackage{booktabs}. Intervals are 95%, over ${study.walks.count} walks.`,
    "\\begin{tabular}{llrrrr}",
    "\\toprule",
    line(head),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    ...(mixed ? [line([note])] : []),
    "\\end{tabular}\n",
  ].join("\n");
}

/** A spreadsheet would run text that starts like a formula; the apostrophe keeps it text. */
const cell = (text: string) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

/** The selected fits, or with no selection all that are shown, in pieces to be joined. */
export function selectionTable(
  study: Study,
  { walks, selection, shown }: Scene,
  slopes: Float32Array,
): string[] {
  const direction = cell(walks.direction.name);
  const pieces = ["direction,walk,code,attribute,slope,effect,r2\r\n"];
  for (const [k, chosen] of (selection ?? shown).fits.entries()) {
    const attribute = cell(study.names[k]);
    // Nine figures give back the very float32.
    const line = (walk: number, at = k * study.walks.count + walk) =>
      `${direction},${walk},${study.ids[walk]},${attribute},${slopes[at].toPrecision(9)},${walks.effect[at].toPrecision(9)},${walks.r2[at].toPrecision(9)}\r\n`;
    // A Blob is slow to make from a piece for every line.
    pieces.push(Array.from(chosen, (walk) => line(walk)).join(""));
  }
  return pieces;
}
