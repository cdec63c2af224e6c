// The Latent Compass (Schwettmann et al. 2020): define a direction by sorting images, then travel along it.

import { changes } from "../../memo";
import type { Context } from "../../state/context";
import { el, fill, setText, whileLoading } from "../../ui/dom";
import { loadPoints } from "../points";
import { levelIn, loadLive, loadPool } from "../records";
import { listSaved, obstacle } from "../saved";
import { type Bearing, calibrate, correlations, reopen } from "./bearing";
import type { Compass, Place } from "./compass";
import { enableDragging } from "./drag";
import { library } from "./library";
import { map } from "./map";
import { reading } from "./reading";
import { sorter } from "./sorter";
import {
  ALL_CLASSES,
  type CompassState,
  compassState,
  hasBothSides,
  MOST_TRAJECTORIES,
  sortedTo,
} from "./state";

const LEDE =
  "Find a direction without naming it. Sort a few images to either side of any difference that you can see, " +
  "and calibrate: the Compass learns what sets the two sides apart.";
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
  const sections = [
    sorter(compass),
    reading(compass),
    ...(live ? [map(compass, live)] : []),
    library(compass),
  ];
  const article = el("article.create", {}, el("h2", {}, "Latent Compass"), el("p.lede", {}, LEDE));
  article.append(...sections.map(({ element }) => element));
  sections[1].element.after(notice);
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

  async function find({ calibrated, saved, level }: CompassState): Promise<[Bearing | null, string]> {
    const opened = listSaved(pool).find(({ name }) => name === saved);
    const wanted = levelIn(pool, opened?.space) ?? pool.levels[level];
    // Loaded as soon as the level is chosen, so that calibrating does not wait for it.
    const points = await loadPoints(study, wanted ?? pool.levels.scene);
    if (!opened && (saved !== null || !calibrated || !hasBothSides(calibrated))) return [null, ""];
    const reason = opened && obstacle(pool, opened);
    if (reason) return [null, `“${saved}” cannot rank this pool: ${reason}. ${STILL_SOUND}`];
    const found = opened ? reopen(pool, points, opened) : calibrated && calibrate(pool, points, calibrated);
    return [found, !found ? ALIKE : live ? "" : NOT_LIVE];
  }

  const turned = changes();
  let latest: unknown;
  store.watch(() => {
    const state = own.get();
    if (!turned(state.calibrated, state.saved, state.level)) return latest === undefined && show();
    const finding = find(state);
    latest = finding;
    const settle = async () => {
      const [found, remark] = await finding;
      if (latest !== finding) return;
      [bearing, latest] = [found, undefined];
      setText(notice, remark);
      show();
    };
    whileLoading(host, settle());
  }, signal);
  await latest;
}
