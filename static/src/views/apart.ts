import type { Condition } from "../data/bundle";
import type { Study } from "../data/study";
import { rowOf } from "../data/walks";
import { changes } from "../memo";
import { bySize } from "../numbers";
import { INITIAL } from "../state/state";
import { button, disclosure, table } from "../ui/controls";
import { el, fill, setText, whileLoading } from "../ui/dom";
import { attributeName, conditionText, counted, inWords, signed, trend, whole } from "../ui/words";
import type { View } from "./view";

const NAMED = 3;
/** A mean of fewer walks than this says too little of their kind. */
const FEWEST = 5;

/** "high cold", in place of a threshold in a scorer's own units. */
function inPlainWords(study: Study, when: readonly Condition[]): string {
  const words = [...new Set(when.map(({ attribute }) => attribute))].map((k) => {
    const sides = new Set(when.filter(({ attribute }) => attribute === k).map(({ above }) => above));
    return `${sides.size > 1 ? "middling" : sides.has(true) ? "higher" : "lower"} ${attributeName(study, k)}`;
  });
  return `Starts with ${inWords(words)}`;
}

function whyNot(inside: number, outside: number): string {
  if (!inside) return "No walk.";
  if (!outside) return "Every walk, so there are none to compare with.";
  return `Too few to compare: ${counted(inside, "walk")} against ${whole(outside)}.`;
}

/** How much higher some walks start than the rest, in the population's standard deviations, largest first. */
function contrast(study: Study, starts: Float32Array) {
  const rows = study.names.map((_, k) => rowOf(starts, study.names.length, k));
  const totals = rows.map((row) => row.reduce((sum, score) => sum + score, 0));
  const { count } = study.walks;
  const sums = new Float64Array(rows.length);
  let before = new Int8Array(count);
  return (walks: Uint32Array) => {
    // Few walks come or go in one frame of a drag, so only theirs are added or taken away.
    const now = new Int8Array(count);
    for (let i = 0; i < walks.length; i++) now[walks[i]] = 1;
    for (let walk = 0; walk < count; walk++) {
      const sign = now[walk] - before[walk];
      if (sign) for (let k = 0; k < rows.length; k++) sums[k] += sign * rows[k][walk];
    }
    before = now;
    const gaps = study.attributes.map(({ sd }, attribute) => {
      const gap =
        sums[attribute] / walks.length - (totals[attribute] - sums[attribute]) / (count - walks.length);
      return { attribute, gap: sd ? gap / sd : 0 };
    });
    return bySize(gaps, ({ gap }) => gap);
  };
}

/** The starting attributes that set the selected walks apart. */
export const apart: View = {
  name: "apart",
  title: "How they start",
  mount({ study, store, body, redraw }) {
    let compare: ReturnType<typeof contrast> | null | undefined;
    let gaps: { attribute: number; gap: number }[] = [];
    const lead = el("span");
    const named = Array.from({ length: NAMED }, () => el("b"));
    const rule = el("span.when");
    const all = disclosure("All", () => [
      el("h2", {}, "How the selected walks start"),
      el(
        "p",
        {},
        "Their mean score before the edit, less that of the other walks, in standard deviations (s.d.) of the generator’s own pictures.",
      ),
      table(
        ["Starting attribute", "Difference (s.d.)"],
        gaps.map(({ attribute, gap }) => [
          attributeName(study, attribute),
          el(`span.${trend(gap)}`, {}, signed(gap)),
        ]),
      ),
    ]);
    body.append(rule, el("p", {}, lead, ...named), all);
    const [ruled, reselected] = [changes(), changes()];

    async function load() {
      compare = null;
      compare = contrast(study, await study.column(study.walks.columns.start));
      redraw();
    }

    return ({ state, selection, shown }) => {
      if (ruled(state.when)) {
        const text = state.when.map((condition) => conditionText(study, condition)).join(", ");
        fill(
          rule,
          text &&
            button(
              `${inPlainWords(study, state.when)} ×`,
              () => store.set({ when: INITIAL.when }),
              `${inPlainWords(study, state.when)}: clear ${text}`,
            ),
        );
      }
      const walks = selection?.walks ?? (state.class === null ? null : shown.walks);
      if (!reselected(selection, walks, compare)) return;
      const [inside, outside] = [walks?.length ?? 0, study.walks.count - (walks?.length ?? 0)];
      const enough = walks !== null && Math.min(inside, outside) >= FEWEST;
      if (enough && compare === undefined) whileLoading(body, load());
      gaps = enough && compare ? compare(walks) : [];
      setText(
        lead,
        enough
          ? "Against the rest, in s.d.:"
          : walks
            ? whyNot(inside, outside)
            : "Select some walks to see what sets them apart.",
      );
      lead.classList.toggle("caution", !enough && inside * outside > 0);
      for (const [i, name] of named.entries()) {
        const each = gaps[i];
        const colour = each ? trend(each.gap) : "";
        setText(name, each ? `${attributeName(study, each.attribute)} ${signed(each.gap)}` : "");
        if (name.className !== colour) name.className = colour;
      }
      all.hidden = gaps.length <= NAMED;
    };
  },
};
