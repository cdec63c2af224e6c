import { signed } from "../../ui/words";
import type { Context } from "../../views/view";
import { prose, section } from "../article";
import { heatmap } from "../charts/matrix";
import { go } from "../choices";
import { pairState } from "../compare/pair";
import type { Cells } from "../records";

/** How alike the directions are, as vectors and in what they do. */
export function likeness(context: Context, { cosines, similarity }: Record<"cosines" | "similarity", Cells>) {
  const { study, store } = context;
  const names = study.directions.map(({ name }) => name);
  const pair = pairState(context);
  const chart = (label: string, about: string, values: Cells) =>
    section(
      label,
      prose(about),
      heatmap({
        label,
        rows: names,
        columns: names,
        limit: 1,
        unit: "cosine",
        hint: "Click a pair to compare them.",
        cell: (a, b) => ({
          value: values(a, b),
          text: `${names[a]} and ${names[b]}: ${Number.isNaN(values(a, b)) ? "not vectors in one space" : signed(values(a, b))}`,
          choose: () =>
            go(store, {
              page: a === b ? null : "compare",
              direction: a,
              ...pair.change({ with: b, right: false }),
            }),
        }),
      }),
    );
  return [
    chart(
      "Alike as vectors",
      "The cosine between two directions. Hatched pairs are not vectors in the same space.",
      cosines,
    ),
    chart(
      "Alike in their effects",
      "The cosine between their mean effects, whatever space they are in.",
      similarity,
    ),
  ];
}
