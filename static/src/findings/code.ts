import { loadWithin } from "../data/records";
import type { Study } from "../data/study";
import { loadDetail } from "../data/study";
import { hasPictures } from "../data/walks";
import type { Context } from "../state/context";
import { type Child, el } from "../ui/dom";
import { frames } from "../ui/frames";
import { firstFew } from "../ui/text";
import { attributeName, codeName, percent, signed } from "../ui/words";
import { stretch } from "./charts/bars";
import { go } from "./choices";
import { fillWhenNear, headline, live, mountArticle, prose, strips } from "./layout";
import { Lens } from "./lens";
import { type Cells, loadAcross, loadOverview, type Overview } from "./records";
import { directionMention, directionName } from "./words";

type Responses = Record<"response" | "subject_effect" | "overall_response", Cells>;

const NAMED = 4;
const SHARES: [number, number] = [-0.5, 2];

/** The directions with something to resist, least response first, and then the others. */
function ordered({ counted }: Overview, { response }: Responses, walk: number) {
  const counts = (d: number) => counted[d] || !counted.some(Boolean);
  return [...counted.keys()]
    .map((direction) => ({ direction, counts: counts(direction), share: response(direction, walk) }))
    .sort((a, b) => Number(b.counts) - Number(a.counts) || a.share - b.share);
}

function summary(study: Study, walk: number, resisted: number[], overall: number): Child[] {
  const names = firstFew(
    resisted,
    NAMED,
    (d) => directionMention(study, d),
    (d) => directionName(study, d),
  );
  return [
    `${codeName(study, walk)} resists `,
    ...(names.length ? names : ["no direction"]),
    `. Overall, it responds ${percent(overall)} as much as the average code.`,
  ];
}

function alongEach({ study, store }: Context, overview: Overview, cells: Responses, walk: number): Child[] {
  const rows = ordered(overview, cells, walk);
  const resisted = rows
    .filter(({ counts, share }) => counts && share < overview.resists)
    .map((row) => row.direction);
  const row = ({ direction: d, counts, share }: (typeof rows)[number], position: number) => {
    const direction = study.directions[d];
    const { subject, summary } = direction;
    const strip = fillWhenNear(el("span.strip"), position, async () => {
      const pictured = { direction, pictures: (await loadDetail(study, direction)).pictures };
      return hasPictures(pictured, walk)
        ? frames(study, pictured, walk, 7)
        : [el("span.empty", {}, "No pictures")];
    });
    const effects = `${signed(cells.subject_effect(d, walk))}, mean ${signed(summary.target_effect.value)}`;
    const resists = resisted.includes(d);
    return el(
      "button.along",
      {
        type: "button",
        click: () => go(store, { page: null, direction: d, walk }),
        "data-direction": direction.name,
        "data-resists": resists,
      },
      el(
        "span.about",
        {},
        el("b", {}, direction.name),
        el("small", {}, subject === null ? "moves nothing" : `${attributeName(study, subject)} ${effects}`),
        counts &&
          el(
            "span.track",
            {},
            stretch("zero", SHARES, 0),
            stretch("length", SHARES, 0, share),
            stretch("notch", SHARES, 1),
          ),
        el(
          "small.share",
          {},
          counts ? `${percent(share)} of the mean effect${resists ? ": resists" : ""}` : "too weak to count",
        ),
      ),
      strip,
    );
  };
  return [
    headline(...summary(study, walk, resisted, cells.overall_response(walk))),
    prose(
      `One code along every direction, least response first. It resists a direction when its effect on the subject is under ${percent(overview.resists)} of the mean effect; the tick marks that mean. Click a row to open it in the four views.`,
    ),
    el("div.alongs", {}, ...rows.map(row)),
  ];
}

/** One code along every direction, beside a ranking of the codes. It opens on the one that responds least. */
export async function mountCode(host: HTMLElement, tools: HTMLElement, site: Context) {
  const { study } = site;
  const overview = await loadOverview(study);
  const [cells, walks, { pictures }] = await Promise.all([
    loadAcross(study, "response", "subject_effect", "overall_response"),
    loadWithin<Uint32Array>(overview.columns.ranking, 0, study.walks.count - 1),
    loadDetail(study, study.directions[site.store.state.direction]),
  ]);
  const least = walks.find((walk) => walk < (pictures?.walks ?? 0)) ?? walks[0];
  const store = new Lens(
    site,
    (state) => ({ ...state, walk: state.walk ?? least }),
    (changes) => site.store.set(changes.page === null ? { walk: store.state.walk, ...changes } : changes),
  );
  const context: Context = { ...site, store };
  const ranking = { walks, caption: (walk: number) => percent(cells.overall_response(walk)) };
  const ranked = strips("Codes that respond least", {
    ranked: { ranking, value: "response against the average" },
  });
  const code = live(
    context,
    (state) => [state.walk],
    (state) => alongEach(context, overview, cells, state.walk ?? least),
  );
  mountArticle(host, tools, context, [code], ranked);
}
