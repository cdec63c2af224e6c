import { changes } from "../../memo";
import { link } from "../../ui/controls";
import { setText, setVariables } from "../../ui/dom";
import { aspectOf } from "../../ui/frames";
import { walkName } from "../../ui/words";
import type { Scene } from "../scene";
import type { Panel, View } from "../view";
import { lookChoice, mountControls } from "./controls";
import { mountScreen } from "./screen";

function why({ state, keys, selection }: Scene): string {
  if (state.walk !== null) return "your choice";
  if (keys)
    return { most: "moved most", least: "moved least" }[state.order as string] ?? "first in the gallery";
  return selection?.walks.length ? "typical of the selection" : "a typical walk";
}

/** Says which walk is on show and why, and lets a chosen one go. */
export function mountWhich({
  study,
  store,
  caption,
  options,
}: Pick<Panel, "study" | "store" | "caption" | "options">) {
  const release = link(
    "Let go",
    () => {
      store.set({ walk: null });
      caption.focus({ preventScroll: true });
    },
    "Show a typical walk again",
  );
  caption.tabIndex = -1;
  options.append(release);
  return (scene: Scene) => {
    setText(caption, scene.chosen === null ? "" : `${walkName(study, scene.chosen)}, ${why(scene)}`);
    if (release.hidden !== (scene.state.walk === null)) release.hidden = scene.state.walk === null;
  };
}

export const player: View = {
  name: "player",
  title: "Player",
  about: [
    "One picture, edited step by step along the direction. This is a walk. A step of 1σ is the usual spread of the generator’s own pictures along it.",
    "Play it, or drag across it. Wipe sets its two ends side by side, and Change shows where they differ. Between two steps, one frame fades into the next.",
    "Choose another walk in the atlas or the gallery.",
  ],
  mount(panel) {
    const { body, tools, playhead } = panel;
    const draws = [
      mountScreen(body, panel, playhead),
      mountControls(body, panel, playhead),
      mountWhich(panel),
    ];
    const turned = changes();
    tools.append(lookChoice(panel, playhead));
    return (scene) => {
      // The layout makes room for the picture's shape, or leaves the player out.
      if (turned(scene.walks)) {
        body.classList.toggle("pictureless", !scene.walks.pictures);
        setVariables(body.closest<HTMLElement>(".views") ?? body, { shape: aspectOf(scene.walks) });
      }
      for (const draw of draws) draw(scene);
    };
  },
};
