// Long lists: cut only with a count and a way to see the rest, and loaded only when they are near.

import { link } from "../ui/controls";
import { type Child, el, fill, setText, whileLoading } from "../ui/dom";
import { whole } from "../ui/words";

/** The first `most` of some items, over a line that counts the `plural` and shows them all. */
export function shortened<T>(items: T[], most: number, plural: string, draw: (some: T[]) => Child): Child {
  if (items.length <= most) return draw(items);
  const [list, count] = [el("div"), el("span")];
  let all = false;
  const toggle = link("", () => {
    all = !all;
    show();
  });
  function show() {
    fill(list, draw(all ? items : items.slice(0, most)));
    setText(count, `${all ? "All" : `The first ${most} of`} ${whole(items.length)} ${plural}. `);
    setText(toggle, all ? "Show fewer" : "Show all");
    toggle.ariaExpanded = String(all);
  }
  show();
  return el("div", {}, list, el("p.shortened", {}, count, toggle));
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
