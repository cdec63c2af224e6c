import type { Walks } from "../../data/walks";
import { changes } from "../../memo";
import { clamp, placeAmong } from "../../numbers";
import type { Context } from "../../state/context";
import type { Playhead } from "../../state/playhead";
import type { State } from "../../state/state";
import { button, segments } from "../../ui/controls";
import { el, setText } from "../../ui/dom";
import { ARROWS } from "../../ui/keys";
import { stepName } from "../../ui/words";
import { nearestStep, stepsShown } from "../images/strip";
import type { Scene } from "../scene";

/** How far an arrow key moves the wipe, in hundredths of the picture. */
const WIPE_STEP = 5;

/** The choice of what the screens show. */
export function lookChoice({ store, signal }: Context, playhead: Playhead): HTMLElement {
  const choice = segments<State["look"]>(
    "What the player shows",
    [
      ["walk", "Walk"],
      ["wipe", "Wipe"],
      ["change", "Change"],
    ],
    (look) => store.set({ look }),
  );
  store.watch(({ look }) => {
    choice.show(look);
    if (look !== "walk" && playhead.playing) playhead.seek(playhead.last);
  }, signal);
  return choice.element;
}

/** Play, and a slider that scrubs or wipes. One set drives every screen that shares its playhead. */
export function mountControls(host: HTMLElement, { store }: Context, playhead: Playhead) {
  let walks: Walks | undefined;
  const wiping = () => store.state.look === "wipe";
  const settle = () => walks && playhead.rest(nearestStep(walks, playhead.position));

  function input() {
    if (wiping()) return store.set({ wipe: Math.round(slider.valueAsNumber) });
    playhead.seek((slider.valueAsNumber * playhead.last) / 100);
    store.set({ look: "walk" });
  }
  /** An arrow key goes to the next frame, which may be several steps away. */
  function keydown(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    if (!arrow || !walks || event.altKey) return;
    event.preventDefault();
    const [by, steps] = [arrow[0] - arrow[1], stepsShown(walks)];
    if (wiping()) return store.set({ wipe: clamp(store.state.wipe + WIPE_STEP * by, 0, 100) });
    playhead.rest(steps[clamp(Math.round(placeAmong(steps, playhead.position)) + by, 0, steps.length - 1)]);
    store.set({ look: "walk" });
  }
  const change = () => wiping() || settle();
  const slider = el("input", { type: "range", step: "any", input, change, keydown });
  const toggle = button("", () => (playhead.playing ? settle() : playhead.play()));
  const [first, last] = [el("span"), el("span")];
  const described = changes();
  host.append(el("div.transport", {}, toggle, first, slider, last));

  function follow() {
    if (!walks) return;
    const step = nearestStep(walks, playhead.position);
    slider.valueAsNumber = wiping() ? store.state.wipe : (100 * playhead.position) / playhead.last;
    if (!described(walks, step, playhead.playing, wiping(), store.state.wipe)) return;
    toggle.ariaLabel = toggle.title = playhead.playing ? "Pause" : "Play";
    toggle.className = playhead.playing ? "pause" : "play";
    slider.ariaLabel = wiping() ? "Wipe between the walk’s ends" : "Step along the walk";
    slider.ariaValueText = wiping() ? `${store.state.wipe}%` : stepName(walks.direction, step);
    setText(first, wiping() ? "" : stepName(walks.direction, 0));
    setText(last, wiping() ? "" : stepName(walks.direction, playhead.last));
  }
  playhead.watch(follow);

  return (scene: Scene) => {
    walks = scene.walks;
    follow();
  };
}
