// Which of two directions is cleaner, at the same change of what each is for.

import type { Study } from "../../data/study";
import type { Child } from "../../ui/dom";
import { term } from "../../ui/explain";
import { attributeName, fixed, interval, inWords } from "../../ui/words";
import type { Verdict } from "../layout";
import type { Matched, Reached } from "../records";
import { directionMention, directionName, STANDINGS, standing } from "../words";
import { largestDifference } from "./differences";

const SIDE_EFFECTS =
  "Each direction is followed until its own attribute has changed by the same amount. The mean changes of all the others are then combined, as the root of the sum of their squares. An s.d. is the usual spread of a score among the generator’s images.";

/** Says which attributes are left out of these directions' side effects, if any are. */
export function uncounted(study: Study, rows: Reached[]): string {
  const clauses = rows.flatMap(({ direction }) => {
    const { name, companions } = study.directions[direction];
    return companions.length ? `${inWords(companions.map((k) => attributeName(study, k)))} for ${name}` : [];
  });
  return clauses.length ? `Expected, and so not counted: ${clauses.join("; ")}. ` : "";
}

/** "0.62 (0.58 to 0.66)". Older sites have no interval. */
export const sideText = ({ side, side_low, side_high }: Reached) =>
  side_low === undefined || side_high === undefined
    ? fixed(side)
    : `${fixed(side)} (${interval(side_low, side_high, fixed)})`;

function cleaner(study: Study, rows: Reached[]): Child[] {
  const [less, more] = rows.toSorted((a, b) => a.side - b.side);
  const [first, second] = [less, more].map(({ direction }) => directionMention(study, direction));
  if (less.side_high === undefined || more.side_low === undefined)
    return [first, " has smaller side effects than ", second, " on these walks, by an untested margin."];
  return less.side_high < more.side_low
    ? [first, " is cleaner than ", second, "."]
    : ["Neither ", first, " nor ", second, " is surely cleaner."];
}

export async function compareVerdict(study: Study, all: Matched[], directions: number[]): Promise<Verdict> {
  const rows = directions.flatMap((d) =>
    all.flatMap((each) => each.directions.filter((row) => row.direction === d)),
  );
  const weak = directions.filter((d) => !rows.some(({ direction }) => direction === d));
  const subjects = [...new Set(directions.map((d) => study.directions[d].subject))];
  const names = subjects.map((k) => (k === null ? "anything" : attributeName(study, k)));
  const groups = all.filter(({ attribute }) => subjects.includes(attribute));
  const amount = `by ${fixed(groups[0]?.change ?? 1)} s.d.`;
  const doubts = directions.flatMap((d) => {
    const how = standing(study.directions[d]);
    return how === "within" ? `${directionName(study, d)} ${STANDINGS[how]}. ` : [];
  });
  const rest = [...doubts, ...(await largestDifference(study, directions))];
  if (study.walks.count < 2) return { says: ["One walk cannot show which is cleaner."], because: doubts };
  // Format 1 matches only directions that share a subject, each subject at a change of its own.
  const matched = groups.length === subjects.filter((k) => k !== null).length;
  if (!matched || groups.some(({ change }) => change !== groups[0].change)) {
    const [a, b] = directions.map((d) => directionMention(study, d));
    return {
      says: [a, " and ", b, " have different aims, so this site cannot say which is cleaner."],
      because: rest,
    };
  }
  if (weak.length) {
    const aims = weak.map(
      (d) => `${directionName(study, d)} never changes ${names[directions.indexOf(d)] ?? names[0]} ${amount}`,
    );
    const says =
      weak.length > 1
        ? [
            "Both ",
            directionMention(study, weak[0]),
            " and ",
            directionMention(study, weak[1]),
            " are too weak to compare.",
          ]
        : [
            directionMention(study, weak[0]),
            " is too weak to compare with ",
            directionMention(study, rows[0].direction),
            ".",
          ];
    return {
      says,
      because: [`Within the walks, ${inWords(aims)}, where side effects are compared. `, ...rest],
    };
  }
  const [a, b] = rows.map((row) => directionName(study, row.direction));
  const aim =
    names.length > 1
      ? `They have different aims, ${inWords(names)}. To raise its own`
      : `To raise ${names[0]}`;
  return {
    says: cleaner(study, rows),
    because: [
      `${aim} ${amount}, ${a} changes the `,
      term("other attributes", SIDE_EFFECTS),
      ` by ${fixed(rows[0].side)} s.d. in all, and ${b} by ${fixed(rows[1].side)}. `,
      uncounted(study, rows),
      ...rest,
    ],
  };
}
