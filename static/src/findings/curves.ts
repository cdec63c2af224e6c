import type { Study } from "../data/study";
import type { Context } from "../state/context";
import { type Child, el } from "../ui/dom";
import { attributeName, counted, SHAPES, stepAxis, trend } from "../ui/words";
import { lineChart } from "./charts/lines";
import { choice } from "./choices";
import { directionHeading, fillWhenNear, headline, live, mountArticle, prose } from "./layout";
import { openingOn } from "./lens";
import { type Curve, loadFindings, loadOverview, type Overview } from "./records";
import { directionMention } from "./words";

function curveChart({ study, store }: Context, d: number, curve: Curve): HTMLElement {
  const direction = study.directions[d];
  const { t } = direction;
  const { attribute, shape, mean, low, high, line, smooth } = curve;
  const dense = smooth.map((_, i) => t[0] + ((t[t.length - 1] - t[0]) * i) / (smooth.length - 1));
  const colour = shape === "turns" ? "" : trend(line[line.length - 1] - line[0]);
  const name = attributeName(study, attribute);
  return el(
    "button.curve",
    { ...choice(store, { direction: d, held: attribute }), "data-shape": shape },
    el(
      "span.about",
      {},
      el("b", {}, name),
      el("span.shape", {}, ` ${SHAPES[shape]}`),
      ` along ${direction.name}`,
    ),
    lineChart(
      [
        { kind: `band ${colour}`, x: [...t, ...t.toReversed()], y: [...low, ...high.toReversed()] },
        { kind: "straight", x: t, y: line },
        { kind: `smooth ${colour}`, x: dense, y: smooth },
        { kind: `dots ${colour}`, x: t, y: mean },
      ],
      stepAxis(direction),
      "mean raw score",
    ),
  );
}

function summary(study: Study, bent: Overview["bent"]): Child[] {
  if (!bent.length) return ["No response saturates or turns round, so slopes describe them fairly."];
  const [{ direction, attribute, shape }, ...rest] = bent;
  return [
    "Along ",
    directionMention(study, direction),
    ", the score for ",
    el("b", {}, attributeName(study, attribute)),
    ` ${SHAPES[shape]}, which its slope hides.`,
    rest.length > 0 &&
      ` ${counted(rest.length, "other response")} also ${rest.length === 1 ? "bends" : "bend"}.`,
  ];
}

/** Responses that a straight line misdescribes, in every direction, and then one direction's straight ones. */
export async function mountCurves(host: HTMLElement, tools: HTMLElement, site: Context) {
  const { study } = site;
  const { bent } = await loadOverview(study);
  const context = openingOn(site, bent);
  async function charts(direction: number, wanted: (curve: Curve) => boolean) {
    const { curves } = await loadFindings(study, direction);
    return curves.filter(wanted).map((curve) => curveChart(context, direction, curve));
  }
  const flagged = bent.map(({ direction, attribute }, i) =>
    fillWhenNear(el("div.slot"), i, () => charts(direction, (curve) => curve.attribute === attribute)),
  );
  const straight = live(
    context,
    (state) => [state.direction],
    async ({ direction }) => {
      const all = await charts(direction, ({ shape }) => shape === "straight");
      return [
        prose(
          all.length
            ? "The attributes that it moves in a straight line."
            : "It moves no attribute in a straight line.",
        ),
        el("div.multiples", {}, ...all),
      ];
    },
  );
  const children = [
    headline(...summary(study, bent)),
    prose(
      "Every fit assumes a straight trend. Dots are the mean score at each step, in its 95% band; the curve is a smooth fit through them, and the dashed line is what a slope reports. Click a plot to see its walks.",
    ),
    el("div.multiples.bent", {}, ...flagged),
    directionHeading(context),
    straight,
  ];
  mountArticle(host, tools, context, children);
}
