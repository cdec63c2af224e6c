import { hasPictures, scoresOf, type Walks } from "../../data/walks";
import { changes } from "../../memo";
import { clamp, placeAmong } from "../../numbers";
import type { Context } from "../../state/context";
import type { Playhead } from "../../state/playhead";
import { el, fill, setText, setVariables } from "../../ui/dom";
import { watchPresses } from "../../ui/drags";
import { aspectOf, frames, whyNoPictures } from "../../ui/frames";
import { openLarge } from "../../ui/large";
import { attributeName, digitsFor, fixed, stepName, walkName } from "../../ui/words";
import { nearestStep, stepsShown } from "../images/strip";
import { orderedBy } from "../order";
import type { Scene } from "../scene";
import { walkMap } from "./difference";

/** The walk on show as one large picture. Dragging across it scrubs or wipes, and a click opens it larger. */
export function mountScreen(host: HTMLElement, { study, store }: Context, playhead: Playhead) {
  const [left, right] = [el("span.badge"), el("span.badge.right")];
  // A pointer's click comes through `watchPresses`, which tells it from a drag.
  const click = (event: MouseEvent) => event.detail || enlarge();
  const layers = el("button.layers", { type: "button", click });
  const screen = el("div.playback", {}, layers, left, right);
  const [restaged, relabelled] = [changes(), changes()];
  let walks: Walks | undefined;
  let stack: HTMLElement[] = [];
  let readings: string[] = [];
  host.append(el("div.theatre", {}, screen));

  const place = () => (walks ? placeAmong(stepsShown(walks), playhead.position) : 0);
  function enlarge() {
    if (stack.length) openLarge(stack[Math.round(place())], stack);
  }

  watchPresses(layers, {
    click: enlarge,
    drag() {
      const { look } = store.state;
      const width = screen.clientWidth;
      return {
        move([x]) {
          const share = clamp(x / width, 0, 1);
          if (look === "wipe") store.set({ wipe: Math.round(100 * share) });
          else if (look === "walk") playhead.seek(share * playhead.last);
        },
        end: () => look === "walk" && walks && playhead.rest(nearestStep(walks, playhead.position)),
      };
    },
  });

  /** Between two frames, the later fades in over the earlier. */
  function follow() {
    if (screen.dataset.look !== "walk") return;
    const at = place();
    for (const [j, frame] of stack.entries())
      frame.style.opacity = String(j < Math.floor(at) ? 0 : clamp(at - j + 1, 0, 1));
    setText(left, readings[Math.round(at)] ?? "");
  }
  playhead.watch(follow);

  function stage(shown: Walks, walk: number | null, look: string) {
    const pictured = walk !== null && hasPictures(shown, walk);
    walks = shown;
    stack = pictured ? frames(study, shown, walk) : [];
    if (!pictured)
      fill(layers, el("span.empty", {}, walk === null ? "No walk is selected." : whyNoPictures(shown)));
    else if (look === "change") fill(layers, walkMap(study, shown, walk));
    else fill(layers, ...(look === "wipe" ? frames(study, shown, walk, 2) : stack));
    screen.dataset.look = look;
    layers.ariaLabel = pictured ? `Open ${walkName(study, walk)} large` : null;
    host.dataset.walk = walk === null ? "" : String(study.ids[walk]);
    setVariables(host, { aspect: aspectOf(shown) });
  }

  function label(shown: Walks, walk: number | null, attribute: number, look: string) {
    const names = stepsShown(shown).map((step) => stepName(shown.direction, step));
    const scores = walk === null ? null : scoresOf(study, shown, attribute, walk);
    const digits = digitsFor(Math.max(...shown.ranges[attribute].map(Math.abs)));
    readings = scores
      ? stepsShown(shown).map(
          (step, j) =>
            `${names[j]} · ${attributeName(study, attribute)} score ${fixed(scores[step], digits)}`,
        )
      : [];
    setText(left, look === "wipe" ? names[0] : "Bright where it changes");
    setText(right, look === "wipe" ? names[names.length - 1] : "");
    follow();
  }

  return ({ walks: shown, chosen, state }: Scene) => {
    const attribute = orderedBy(state, shown);
    if (restaged(shown, chosen, state.look)) {
      stage(shown, chosen, state.look);
      if (stack.length) playhead.introduce();
    }
    if (relabelled(stack, attribute)) label(shown, chosen, attribute, state.look);
    if (state.look === "wipe") setVariables(screen, { wipe: `${state.wipe}%` });
  };
}
