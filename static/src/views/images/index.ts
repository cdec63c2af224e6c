import type { View } from "../view";
import { mountGallery } from "./gallery";
import { mountStage } from "./stage";

export const images: View = {
  name: "images",
  title: "Images",
  about: [
    "The walk on show, frame by frame over its scores. Pin it to keep it here beside others. Any frame opens large.",
    "The gallery has the two ends of each selected walk. Choose one to show it.",
  ],
  mount(panel) {
    const drawStage = mountStage(panel.body, panel);
    const drawGallery = mountGallery(panel.body, panel);
    return (scene) => {
      drawStage(scene);
      drawGallery(scene);
    };
  },
};
