import { hasPictures, type Walks } from "../../data/walks";
import { changes, memo } from "../../memo";
import { type State, togglePin } from "../../state/state";
import { button, menu, setEnabled, setPressed } from "../../ui/controls";
import { el, fill, setText, setVariables, sizeOf } from "../../ui/dom";
import { aspectOf, frames } from "../../ui/frames";
import { attributeName, counted, spaced, walkName, whole } from "../../ui/words";
import { orderedBy } from "../order";
import type { Scene } from "../scene";
import type { Panel } from "../view";
import { keep, type Ranking, rank } from "./ranking";

/** The room that an item takes, in CSS pixels: two thumbnails this high at most, over a caption. */
const THUMBNAIL = 58;
const CAPTION = 18;
const GAP = 8;

/** The height of a thumbnail, and how many items fit in a row. */
function arrange(walks: Walks, width: number, strip?: number) {
  const aspect = aspectOf(walks);
  if (strip && walks.pictures) return { thumbnail: (width - strip + 1) / strip / aspect, across: 1 };
  const thumbnail = walks.pictures ? THUMBNAIL / Math.max(1, Math.sqrt(aspect)) : 0;
  const each = Math.max(100, 2 * thumbnail * aspect) + GAP;
  return { thumbnail, across: Math.max(1, Math.floor((width + GAP) / each)) };
}

export interface GalleryOptions {
  /** Gives each walk a row of its own, with this many frames as large as fit. */
  strip?: number;
  /** An order to use in place of the reader's, and what its captions give. */
  ranked?: { ranking: Ranking; value: string };
  /** What a click on a walk changes, beside choosing it. */
  open?: Partial<State>;
}

/** The selected walks, a page at a time, so that only a few sheets are ever loaded. */
export function mountGallery(host: HTMLElement, panel: Panel, { strip, ranked, open }: GalleryOptions = {}) {
  const { study, store, signal, redraw } = panel;
  let [first, room] = [0, 1];
  const turn = (by: number) => () => store.set({ skip: Math.max(0, first + by * room) });
  const [back, forward] = [button("‹", turn(-1), "Previous walks"), button("›", turn(1), "Next walks")];
  const order = menu<State["order"]>(
    "Order",
    [
      ["code", study.walks.source === "seeds" ? "by seed" : "by row"],
      ["most", "moved most"],
      ["least", "moved least"],
      ["highest", "highest effect"],
      ["lowest", "lowest effect"],
      ...study.distances.map(({ name }, p): [number, string] => [p, `most changed: ${spaced(name)}`]),
    ],
    (value) => store.set({ order: value }),
  );
  const status = el("p.status");
  const shelf = el("div.shelf");
  const pager = el("div.segments", {}, back, forward);
  host.append(
    el(
      "div.gallery",
      {},
      el("header", {}, status, el("div.tools", {}, !ranked && order.element, pager)),
      shelf,
    ),
  );

  const measure = sizeOf(shelf, redraw, signal);
  const [rankingFor, listFor] = [memo(rank), memo(keep)];
  const [reranked, reshelved] = [changes(), changes()];
  let items = new Map<number, HTMLElement>();

  function item(walks: Walks, ranking: Ranking, walk: number): HTMLElement {
    const click = (event: MouseEvent) =>
      store.set(event.shiftKey ? togglePin(store.state, walk) : { ...open, walk });
    const lacking = walks.pictures && !hasPictures(walks, walk);
    const title = `${walkName(study, walk)}. Click to show, Shift-click to pin, Z to enlarge.`;
    return el(
      "button.item",
      { type: "button", click, title, "data-walk": study.ids[walk] },
      el(
        "span.thumbnails",
        {},
        ...frames(study, walks, walk, strip ?? 2),
        lacking && el("span.empty", {}, "No pictures"),
      ),
      el("span.label", {}, el("span", {}, walkName(study, walk)), el("span", {}, ranking.caption(walk))),
    );
  }

  return ({ walks, state, selection, shown, keys, chosen }: Scene) => {
    const attribute = orderedBy(state, walks);
    const ranking = ranked?.ranking ?? rankingFor(study, walks, state.order, keys, attribute);
    const among = (selection ?? shown).walks;
    const list = listFor(ranking.walks, among, study.walks.count);
    if (reranked(ranking)) items = new Map();

    const { width, height } = measure();
    const { thumbnail, across } = arrange(walks, width, strip);
    room = across * Math.max(1, Math.floor((height + GAP) / (thumbnail + CAPTION + GAP)));
    first = state.skip < list.length ? state.skip : Math.max(0, list.length - room);
    const onPage = [...list.subarray(first, first + room)];
    if (reshelved(ranking, onPage.join(), across, thumbnail)) {
      // Items that stay are reused, so their pictures do not blink during a drag.
      items = new Map(onPage.map((walk) => [walk, items.get(walk) ?? item(walks, ranking, walk)]));
      fill(shelf, ...items.values());
      setVariables(shelf, { across, thumbnail: `${thumbnail}px` });
    }
    for (const [walk, element] of items) setPressed(element, walk === chosen);

    const range =
      list.length > onPage.length ? `${whole(first + 1)}–${whole(first + onPage.length)} of ` : "";
    const which = counted(list.length, selection ? "selected walk" : "walk");
    const value =
      typeof state.order === "number"
        ? "greatest distance"
        : `${walks.measure} on ${attributeName(study, attribute)}`;
    setText(
      status,
      `${range}${which}${list.length < among.length ? " with pictures" : ""} · ${ranked?.value ?? value}`,
    );
    setEnabled(back, first > 0);
    setEnabled(forward, first + room < list.length);
    order.show(state.order);
  };
}
