// The Latent Compass (Schwettmann et al. 2020): define a direction by sorting images, then travel along it.

import { changes } from "../../memo";
import type { Context } from "../../state/context";
import { el, fill, setText, whileLoading } from "../../ui/dom";
import { loadPoints } from "../points";
import { follow, hasBothSides, recipeOf } from "../recipe";
import { loadLive, loadPool } from "../records";
import { listSaved, obstacle } from "../saved";
import { type Bearing, correlations } from "./bearing";
import type { Compass, Place } from "./compass";
import { enableDragging } from "./drag";
import { library } from "./library";
import { map } from "./map";
import { opening } from "./opening";
import { ranking } from "./ranking";
import { reading } from "./reading";
import { sorter } from "./sorter";
import { ALL_CLASSES, type CompassState, compassState, MOST_TRAJECTORIES, sortedTo } from "./state";

const ALIKE = "The two sides cannot be told apart at this level. Sort more images, or try the other level.";
const STILL_SOUND = "You can still export it, and the site's author can have it analysed.";
const NOT_LIVE =
  "This site does not include its generator, so it can rank the pool but cannot draw new images.";

export async function mountCompass(host: HTMLElement, _: HTMLElement, context: Context) {
  const { study, store, signal } = context;
  const pool = await loadPool(study);
  const [scores, live] = await Promise.all([
    study.column<Uint8Array>(pool.scores),
    study.live ? loadLive(study) : null,
  ]);
  if (signal.aborted) return;
  const own = compassState(context, pool);
  const notice = el("p.notice", { role: "status" });
  let bearing: Bearing | null = null;

  function put(image: number, place: Place) {
    const { sorted, map } = own.get();
    if (place !== "map") own.set({ sorted: sortedTo(sorted, image, place === "pool" ? null : place) });
    else if (live && bearing)
      own.set({ map: [...map, { image, shift: 0, label: null }].slice(-MOST_TRAJECTORIES) });
  }

  const compass: Compass = { study, pool, own, signal, put };
  const saving = library(compass);
  const sections = [
    opening(compass),
    sorter(compass),
    ranking(compass, saving.naming),
    ...(live ? [map(compass, live)] : []),
    reading(compass),
    saving,
  ];
  const article = el("article.create", {}, ...sections.map(({ element }) => element));
  sections[2].element.after(notice);
  fill(host, article);
  enableDragging(host, compass);

  function show() {
    const state = own.get();
    const along = bearing?.along;
    const images = [...pool.ids.keys()].filter(
      (i) => state.class === ALL_CLASSES || pool.labels?.[i] === state.class,
    );
    if (along) images.sort((a, b) => along[a] - along[b]);
    const scene = {
      state,
      images,
      bearing,
      correlations: bearing ? correlations(bearing, scores, images) : [],
    };
    article.classList.toggle("calibrated", bearing !== null);
    for (const section of sections) section.show(scene);
  }

  async function find({ calibrated, vector, saved, level }: CompassState): Promise<[Bearing | null, string]> {
    // Loaded as soon as the level is chosen, so that calibrating does not wait for it.
    await loadPoints(study, pool.levels[level] ?? pool.levels.scene);
    const stored = listSaved(pool).find(({ name }) => name === saved);
    const reason = stored && obstacle(pool, stored);
    if (reason) return [null, `“${saved}” cannot rank this pool: ${reason}. ${STILL_SOUND}`];
    const sorted = calibrated && hasBothSides(calibrated) && { level, sorting: calibrated };
    const recipe = saved === null ? (vector ?? sorted) : stored && recipeOf(pool, stored);
    if (!recipe) return [null, ""];
    const found = await follow(study, pool, recipe);
    return [found, !found ? ALIKE : live ? "" : NOT_LIVE];
  }

  const turned = changes();
  let latest: unknown;
  store.watch(() => {
    const state = own.get();
    if (!turned(state.calibrated, state.vector, state.saved, state.level))
      return latest === undefined && show();
    const finding = find(state);
    latest = finding;
    const settle = async () => {
      const [found, remark] = await finding;
      if (latest !== finding) return;
      [bearing, latest] = [found, undefined];
      setText(notice, remark);
      show();
      // After Calibrate or Open, but not when a link or an article's figure loads.
      if (found && article.contains(document.activeElement))
        sections[2].element.scrollIntoView({ block: "nearest" });
    };
    whileLoading(host, settle());
  }, signal);
  await latest;
}
