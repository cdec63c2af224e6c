import { mountDrawing, mountViews } from "../../explorer";
import { sceneLoader, sceneMaker, sceneNeeds } from "../../state/scene";
import { el, setText } from "../../ui/dom";
import { apart } from "../../views/apart";
import { images } from "../../views/images";
import { projection } from "../../views/projection";
import { regression } from "../../views/regression";
import type { Context } from "../../views/view";
import { directionName } from "../words";
import type { Sides } from "./pair";

/** Both sides' views round `middle`, with one scale, one selection of fits and one chosen walk. */
export function mountPair(
  host: HTMLElement,
  context: Context,
  { sides, leading }: Sides,
  middle: HTMLElement,
) {
  const { study } = context;
  const loaders = sides.map(() => sceneLoader(study));
  const makers = sides.map(() => sceneMaker(study));
  mountDrawing(host, context, {
    needs: () => sides.flatMap(({ store }) => sceneNeeds(store.state)),
    load: () => Promise.all(sides.map(({ store }, i) => loaders[i](store.state))),
    mount(grid, redraw) {
      const holders = ["left", "right"].map((side) => el("div.side", { "data-side": side }));
      grid.append(holders[0], middle, holders[1]);
      const draws = sides.map((side, i) =>
        mountViews(holders[i], side, [regression, projection, images], redraw),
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
        const shared = {
          selection: lead.selection,
          chosen: scenes[0].chosen,
          limit: Math.max(...scenes.map(({ limit }) => limit)),
        };
        for (const [i, draw] of draws.entries()) draw({ ...scenes[i], ...shared });
        drawApart(lead);
      };
    },
  });
}
