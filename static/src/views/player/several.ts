import type { Context } from "../../state/context";
import type { Playhead } from "../../state/playhead";
import { el, setText } from "../../ui/dom";
import type { Scene } from "../scene";
import { mountWhich } from ".";
import { lookChoice, mountControls } from "./controls";
import { mountScreen } from "./screen";

/** One walk along each side's direction, played in step above `grid`. It draws a scene for each side. */
export function mountPlayers(grid: HTMLElement, context: Context, sides: Context[], playhead: Playhead) {
  const screens = sides.map((side) => {
    const [name, body] = [el("figcaption"), el("div", { "data-view": "player" })];
    return { name, figure: el("figure", {}, name, body), draw: mountScreen(body, side, playhead) };
  });
  const [caption, options] = [el("p.caption"), el("div.tools")];
  const bar = el("div.controls", {}, el("div.under", {}, caption, options));
  const shared = [mountControls(bar, context, playhead), mountWhich({ ...context, caption, options })];
  bar.append(el("div.tools", {}, lookChoice(context, playhead)));
  const section = el(
    "section.players",
    { "aria-label": "Player" },
    ...screens.map(({ figure }) => figure),
    bar,
  );
  grid.before(section);
  return (scenes: Scene[]) => {
    const hidden = scenes.every(({ walks }) => !walks.pictures);
    if (section.hidden !== hidden) section.hidden = hidden;
    for (const [i, { name, draw }] of screens.entries()) {
      setText(name, scenes[i].walks.direction.name);
      draw(scenes[i]);
    }
    for (const draw of shared) draw(scenes[0]);
  };
}
