import type { Context } from "../../state/context";
import { Playhead } from "../../state/playhead";
import { el, setText } from "../../ui/dom";
import { sameUnit } from "../../ui/words";
import { apart } from "../../views/apart";
import { mountDrawing, mountViews } from "../../views/explorer";
import { images } from "../../views/images";
import { mountPlayers } from "../../views/player/several";
import { projection } from "../../views/projection";
import { regression } from "../../views/regression";
import { loadScene, sceneMaker, sceneNeeds } from "../../views/scene";
import { directionName } from "../words";
import type { Sides } from "./pair";

/** Both sides' views round `middle`, with one scale, one selection of fits and one chosen walk. */
export function mountPair(
  host: HTMLElement,
  context: Context,
  { sides, leading, directions }: Sides,
  middle: HTMLElement,
) {
  const { study } = context;
  const makers = sides.map(() => sceneMaker(study));
  let chosen: number | null = null;
  context.store.imply(() => ({ walk: chosen }), context.signal);
  mountDrawing(host, context, {
    needs: () => sides.flatMap(({ store }) => sceneNeeds(store.state)),
    load: () => Promise.all(sides.map(({ store }) => loadScene(study, store.state))),
    mount(grid, redraw) {
      const holders = ["left", "right"].map((side) => el("div.side", { "data-side": side }));
      grid.append(holders[0], middle, holders[1]);
      const playhead = new Playhead(context);
      const play = mountPlayers(grid, context, sides, playhead);
      const draws = sides.map((side, i) =>
        mountViews(holders[i], side, [regression, projection, images], redraw, playhead),
      );
      for (const [i, { store, signal }] of sides.entries()) {
        for (const heading of holders[i].querySelectorAll(".panel > header h3")) {
          const whose = heading.appendChild(el("span.whose"));
          store.watch(({ direction }) => setText(whose, directionName(study, direction)), signal);
        }
      }
      const drawApart = mountViews(grid, context, [apart], redraw);
      return (loaded, palette) => {
        const scenes = sides.map(({ store }, i) => makers[i](store.state, loaded[i], palette));
        const lead = scenes[leading()];
        const { selection, settled } = lead;
        chosen = (selection ? lead : scenes[0]).chosen;
        // One axis for effects in different units would invite a comparison of their sizes.
        const limit = sameUnit(study, directions()) && Math.max(...scenes.map((scene) => scene.limit));
        const shared = scenes.map((scene) => ({
          ...scene,
          selection,
          settled,
          chosen,
          limit: limit || scene.limit,
        }));
        for (const [i, draw] of draws.entries()) draw(shared[i]);
        play(shared);
        drawApart(lead);
      };
    },
  });
}
