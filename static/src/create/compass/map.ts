// Navigating: trajectories that the live generator draws along the direction.

import { button, segments } from "../../ui/controls";
import { el } from "../../ui/dom";
import { stepText } from "../../ui/words";
import { imageName } from "../gallery";
import { mixedCode } from "../live/codes";
import { generatorOf } from "../live/generator";
import { blank, paint, progress } from "../live/screen";
import type { Live } from "../records";
import type { Bearing } from "./bearing";
import type { Compass, Scene, Section } from "./compass";
import { MOST_TRAJECTORIES, STRIDES, type Trajectory } from "./state";
import { type Row, trajectoryRow } from "./trajectory";

export function map(compass: Compass, live: Live): Section {
  const { study, pool, own, signal, put } = compass;
  const generator = generatorOf(live);
  const working = progress(generator);
  const rows: Row[] = [];
  /** The frames on show, so that a step along draws only the one that is new. */
  let frames = new Map<string, HTMLCanvasElement>();
  let latest: Scene | undefined;

  function draw({ space, vector, sigma }: Bearing, { image, label }: Trajectory, t: number) {
    const canvas = blank(study, `${imageName(study, pool, image)} at step ${stepText(t)}`);
    const work = async () => {
      const code = await mixedCode(
        study,
        live,
        pool,
        image,
        [{ space, values: vector, times: t * sigma }],
        label,
      );
      const frame = await generator.render(code, () => canvas.isConnected && !signal.aborted);
      if (frame) paint(canvas, frame);
    };
    working.during(work());
    return canvas;
  }

  /** The unused image nearest the middle of the ranking, which has room to change both ways. */
  function addOne() {
    const unused =
      latest?.images.filter((image) => !own.get().map.some((each) => each.image === image)) ?? [];
    if (unused.length) put(unused[unused.length >> 1], "map");
  }

  const strides = segments(
    "Length of a step",
    STRIDES.map((stride) => [stride, `${stride}σ`]),
    (stride) => own.set({ stride }),
  );
  const list = el("div");
  const invitation = el(
    "p.hint",
    {},
    "Choose + on any image or drag it here to walk from it, or ",
    button("Pick one for me", addOne),
  );
  const steps = el("span.menu", {}, "Step", strides.element);
  const element = el(
    "section.map",
    { "data-place": "map" },
    el("header", {}, el("h3", {}, "Navigate"), working.element, steps),
    list,
    invitation,
  );
  return {
    element,
    show(scene) {
      const { state, bearing } = scene;
      const trajectories = bearing ? state.map : [];
      const kept = bearing === latest?.bearing ? frames : new Map<string, HTMLCanvasElement>();
      const grew = latest?.bearing && trajectories.length > rows.length;
      latest = scene;
      frames = new Map();
      element.hidden = !bearing;
      strides.show(state.stride);
      invitation.hidden = trajectories.length >= MOST_TRAJECTORIES;
      for (const row of rows.splice(trajectories.length)) row.element.remove();
      if (!bearing) return;
      for (const [position, trajectory] of trajectories.entries()) {
        if (!rows[position]) {
          rows[position] = trajectoryRow(compass, position);
          list.append(rows[position].element);
        }
        rows[position].show(trajectory, Number(state.stride), (t) => {
          const key = [position, trajectory.image, trajectory.label, t].join();
          const canvas = kept.get(key) ?? draw(bearing, trajectory, t);
          frames.set(key, canvas);
          return canvas;
        });
      }
      if (grew) rows.at(-1)?.element.scrollIntoView({ block: "nearest" });
    },
  };
}
