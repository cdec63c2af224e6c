// The pictures beside a claim.

import type { Context } from "../state/context";
import { selects, UNSELECTED } from "../state/state";
import { button, link } from "../ui/controls";
import { el, setText } from "../ui/dom";
import { attributeName, counted, stepName, whole } from "../ui/words";
import { apart } from "../views/apart";
import { mountExplorer } from "../views/explorer";
import { type GalleryOptions, mountGallery } from "../views/images/gallery";
import type { Scene } from "../views/scene";
import type { View } from "../views/view";
import { isNamedFor } from "./words";

/** The selected walks along the store's direction, a strip of frames for each. It says when they are not all. */
export const strips = (title: (scene: Scene) => string, options: GalleryOptions): View => ({
  name: "evidence",
  title: "The evidence",
  mount(panel) {
    const { study, store, body, tools, caption } = panel;
    const heading = body.parentElement?.querySelector("h3") as HTMLElement;
    const draw = mountGallery(body, panel, options);
    const said = el("span");
    const all = link("Show all walks", () => {
      store.set({ ...UNSELECTED, class: null });
      opener.focus({ preventScroll: true });
    });
    const opener = button("Explore", () => store.set({ page: null }), "Explore in the four views");
    tools.append(opener);
    caption.append(said, all);
    return (scene) => {
      const { walks, state, selection, shown } = scene;
      const ends = [0, walks.direction.t.length - 1].map((step) => stepName(walks.direction, step));
      const some = selects(state) || state.class !== null;
      const count = (selection ?? shown).walks.length;
      setText(heading, title(scene));
      setText(
        said,
        some
          ? `Only the ${whole(count)} selected of ${counted(study.walks.count, "walk")}. `
          : `Each strip is one walk along ${walks.direction.name}, from ${ends.join(" to ")}.`,
      );
      caption.classList.toggle("narrowed", some);
      all.hidden = !some;
      draw(scene);
    };
  },
});

/** Strips of `length` frames, under the name of the attribute that they are evidence for. */
export const evidence = ({ study }: Context, length: number) =>
  strips(
    ({ state: { direction, held }, walks }) =>
      `The evidence: ${held === null || isNamedFor(study, direction, held) ? "walks" : attributeName(study, held)} along ${walks.direction.name}`,
    { strip: length, open: { page: null } },
  );

export const mountEvidence = (host: HTMLElement, context: Context, view: View) =>
  mountExplorer(host, context, [view, apart]);
