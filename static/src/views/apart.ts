import type { Study } from "../data/study";
import { rowOf } from "../data/walks";
import { changes } from "../memo";
import { bySize } from "../numbers";
import { INITIAL } from "../state/state";
import { button, disclosure, table } from "../ui/controls";
import { el, fill, setText, whileLoading } from "../ui/dom";
import { attributeName, conditionText, signed, trend } from "../ui/words";
import type { View } from "./view";

const NAMED = 3;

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
  title: "What is in this brush?",
  mount({ study, store, body, redraw }) {
    let compare: ReturnType<typeof contrast> | null | undefined;
    let gaps: { attribute: number; gap: number }[] = [];
    const lead = el("span");
    const named = Array.from({ length: NAMED }, () => el("b"));
    const rule = el("span.when");
    const all = disclosure("All", () => [
      el("h2", {}, "What is in this brush?"),
      el("p", {}, "The selected walks’ mean starting score less that of the rest, in the population’s s.d."),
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
        fill(rule, text && button(`${text} ×`, () => store.set({ when: INITIAL.when }), `Clear ${text}`));
      }
      const walks = selection?.walks ?? (state.class === null ? null : shown.walks);
      if (!reselected(selection, walks, compare)) return;
      const some = walks && walks.length > 0 && walks.length < study.walks.count;
      if (some && compare === undefined) whileLoading(body, load());
      gaps = some && compare ? compare(walks) : [];
      const hint = !walks
        ? "Select some walks to see how they start out."
        : walks.length
          ? "Every walk, so there are none to compare with."
          : "No walk.";
      setText(lead, some ? "Starting scores against the rest, in s.d.:" : hint);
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
