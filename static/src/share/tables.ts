// Numbers as text for other programs. Names stay text in both.

import type { Estimate } from "../data/bundle";
import type { Study } from "../data/study";
import type { Scene } from "../state/scene";
import { attributeName, fixed, signed } from "../ui/words";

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

function estimate({ value, low, high }: Estimate, write: (value: number) => string): string {
  if (!Number.isFinite(value)) return "--";
  const [middle, from, to] = [value, low, high].map((each) => write(each).replace("−", "-").replace("–", ""));
  return `$${middle}$ {\\scriptsize $[${from}, ${to}]$}`;
}

export function summaryTable(study: Study): string {
  const oneDigit = (value: number) => fixed(value, 1);
  const rows = study.directions.map(({ name, subject, summary }) =>
    subject === null
      ? [latex(name), ...Array(5).fill("--")]
      : [
          latex(name),
          latex(attributeName(study, subject)),
          estimate(summary.target_effect, signed),
          estimate(summary.attributes_moved, oneDigit),
          estimate(summary.consistency, fixed),
          estimate(summary.informativeness, fixed),
        ],
  );
  const head = ["Direction", "Subject", "Strength", "Attributes moved", "Consistency", "Informativeness"];
  const line = (cells: string[]) => `${cells.join(" & ")} \\\\`;
  return [
    `% Needs \\usepackage{booktabs}. Intervals are 95%, over ${study.walks.count} walks.`,
    "\\begin{tabular}{llrrrr}",
    "\\toprule",
    line(head),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    "\\end{tabular}\n",
  ].join("\n");
}

/** A spreadsheet would run text that starts like a formula; the apostrophe keeps it text. */
const cell = (text: string) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

/** The selected fits, or with no selection all that are shown, as lines. */
export function selectionTable(
  study: Study,
  { walks, selection, shown }: Scene,
  slopes: Float32Array,
): string[] {
  const direction = cell(walks.direction.name);
  const lines = ["direction,walk,code,attribute,slope,effect,r2\r\n"];
  for (const [k, chosen] of (selection ?? shown).fits.entries()) {
    const attribute = cell(study.names[k]);
    for (const walk of chosen) {
      const at = k * study.walks.count + walk;
      const numbers = [slopes, walks.effect, walks.r2].map((column) => Number(column[at].toPrecision(9)));
      lines.push(`${direction},${walk},${study.ids[walk]},${attribute},${numbers.join()}\r\n`);
    }
  }
  return lines;
}
