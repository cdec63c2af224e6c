import { setText } from "../../ui/dom";
import type { Scene } from "../scene";
import type { View } from "../view";
import { mountGallery } from "./gallery";
import { mountStage } from "./stage";

function which({ state, keys, selection }: Scene): string {
  if (state.walk !== null) return "The chosen walk";
  if (keys) return "The first walk in the order below";
  return selection?.walks.length ? "The most typical selected walk" : "A typical walk";
}

export const images: View = {
  name: "images",
  title: "Images",
  mount(panel) {
    const drawStage = mountStage(panel.body, panel);
    const drawGallery = mountGallery(panel.body, panel);
    return (scene) => {
      setText(
        panel.caption,
        `${which(scene)}, with its raw scores. It is ringed in the projection and traced among the lines.`,
      );
      drawStage(scene);
      drawGallery(scene);
    };
  },
};
