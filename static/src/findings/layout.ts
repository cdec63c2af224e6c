// The parts of a page that reads as an article: a finding, sections, and the images beside them.

import { picker } from "../header/picker";
import { mountToolbar } from "../header/toolbar";
import { changes } from "../memo";
import type { Context } from "../state/context";
import type { State } from "../state/state";
import { button } from "../ui/controls";
import { type Child, el, failure, fill, setText, whileLoading } from "../ui/dom";
import { stepName } from "../ui/words";
import { apart } from "../views/apart";
import { mountExplorer } from "../views/explorer";
import { type GalleryOptions, mountGallery } from "../views/images/gallery";
import type { View } from "../views/view";
import { markChoices } from "./choices";

export const headline = (...children: Child[]) => el("h2.headline", {}, ...children);
export const prose = (...children: Child[]) => el("p.prose", {}, ...children);

/** The heading of the part of a page that is about one direction. */
export const directionHeading = (context: Context) => el("div.direction", {}, picker(context));

/** An element that is filled again whenever the parts of the state that it `needs` change. */
export function live(
  { store, signal }: Context,
  needs: (state: State) => unknown[],
  render: (state: State) => Child[] | Promise<Child[]>,
): HTMLElement {
  const host = el("div.live");
  const stale = changes();
  let request = 0;
  store.watch(async (state) => {
    if (!stale(...needs(state))) return;
    const mine = ++request;
    host.ariaBusy = "true";
    const children = await Promise.resolve(state)
      .then(render)
      .catch((error) => [failure(error)]);
    if (mine !== request) return;
    fill(host, ...children);
    host.ariaBusy = "false";
  }, signal);
  return host;
}

/** How many items of a long list are loaded before they are scrolled to. */
const EAGER = 12;

/** Fills the item at `position` in a list once it is near the window, since each may load a record. */
export function fillWhenNear(
  host: HTMLElement,
  position: number,
  render: () => Promise<Child[]>,
): HTMLElement {
  const load = () =>
    whileLoading(
      host,
      render().then((children) => fill(host, ...children)),
    );
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      load();
    },
    { rootMargin: "400px" },
  );
  if (position < EAGER) load();
  else observer.observe(host);
  return host;
}

/** The selected walks along the store's direction, a strip of frames for each. */
export const strips = (title: string, options: GalleryOptions): View => ({
  name: "evidence",
  title,
  mount(panel) {
    const draw = mountGallery(panel.body, panel, options);
    panel.tools.append(button("Open in the four views", () => panel.store.set({ page: null })));
    return (scene) => {
      const { direction } = scene.walks;
      const ends = [0, direction.t.length - 1].map((step) => stepName(direction, step));
      setText(panel.caption, `Along ${direction.name}, from ${ends.join(" to ")}`);
      draw(scene);
    };
  },
});

const EVIDENCE = strips("The evidence", { strip: 4, open: { page: null } });

/** Lays out a page: its text and charts, and beside them the images of whatever is chosen there. */
export function mountArticle(
  host: HTMLElement,
  tools: HTMLElement,
  context: Context,
  children: Child[],
  images = EVIDENCE,
): void {
  if (context.signal.aborted) return;
  const beside = el("aside.beside");
  host.append(el("div.article.illustrated", {}, el("article", {}, ...children), beside));
  mountToolbar(tools, context, true);
  mountExplorer(beside, context, [images, apart]);
  markChoices(host, context);
}
