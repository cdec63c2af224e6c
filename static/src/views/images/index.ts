import { setText } from "../../ui/dom";
import type { View } from "../view";
import { mountGallery } from "./gallery";
import { mountStage } from "./stage";

export const images: View = {
  name: "images",
  title: "Images",
  mount(panel) {
    const drawStage = mountStage(panel.body, panel);
    const drawGallery = mountGallery(panel.body, panel);
    return (scene) => {
      const which = scene.state.walk === null ? "A typical walk" : "The chosen walk";
      setText(
        panel.caption,
        `${which}, with its raw scores. It is ringed in the projection and traced among the lines.`,
      );
      drawStage(scene);
      drawGallery(scene);
    };
  },
};
