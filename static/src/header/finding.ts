import type { Direction, Effects } from "../data/bundle";
import { bySize } from "../numbers";
import type { Context } from "../state/context";
import { attributeHandle } from "../ui/attribute";
import { type Child, el } from "../ui/dom";
import { firstFew } from "../ui/text";
import { attributeName, percent, signed, trend } from "../ui/words";

/** How many side effects of each sign are named. */
const NAMED = 3;

/** What a direction does, in a sentence or two. Its attributes can be pointed at and held. */
export function finding({ study, store }: Context, direction: Direction, attributes: Effects): Child[] {
  const { subject, summary } = direction;
  const { effect, salient, side_effect } = attributes;
  if (subject === null) return ["It moves none of the attributes."];

  const mention = (k: number) =>
    el(`button.mention.${trend(effect[k])}`, attributeHandle(store, k), attributeName(study, k));
  const verb = (sign: number) => (sign > 0 ? "raises " : "lowers ");
  const share = percent(summary.trending.value);
  const size = signed(effect[subject]);

  let opening: Child[];
  if (salient[subject]) {
    opening = ["It ", verb(effect[subject]), mention(subject), ` in ${share} of walks.`];
  } else if (direction.target === null && !salient.some(Boolean)) {
    opening = [
      "No attribute changes steadily in most walks. The largest mean effect is ",
      size,
      ", on ",
      mention(subject),
      ".",
    ];
  } else {
    const few = summary.trending.value ? `only ${share === "0%" ? "a few" : `${share} of`} walks` : "no walk";
    opening = [mention(subject), ` changes steadily in ${few}, with a mean effect of ${size}.`];
  }

  const others = bySize(effect.keys(), (k) => effect[k]).filter(
    (k) => (side_effect[k] || salient[k]) && k !== subject,
  );
  const clauses = [1, -1].flatMap((sign): Child[][] => {
    const group = others.filter((k) => sign * effect[k] > 0);
    const named = firstFew(group, NAMED, mention, (k) => attributeName(study, k));
    return group.length ? [[verb(sign), ...named]] : [];
  });
  if (!clauses.length)
    return [...opening, effect.length > 1 && salient[subject] !== 0 && " No other attribute moves much."];
  return [...opening, " It also ", ...clauses[0], ...(clauses[1] ? [", and ", ...clauses[1]] : []), "."];
}
