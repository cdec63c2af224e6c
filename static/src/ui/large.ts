// Any `.frame` opens large, with the others of its row a key or a press away. Nothing need be done to one for that.

import { button, setPressed } from "./controls";
import { el, fill, setText, setVariables } from "./dom";
import { ARROWS } from "./keys";

/** A frame inside one of these leaves a plain click to it. */
const CONTROL = "button, a, [role=button]:not(.frame), [role=option], .tile";
/** Frames that are already large, or that pass with the pointer. */
const EXEMPT = "dialog, [popover], .playback, .difference";
/** What holds the frames that belong together. */
const ROW = "tr, .thumbnails, .strip, [data-frames], button";
/** The side of the corner that opens a frame inside a control, as the stylesheet draws it. */
const cornerOf = (width: number) => Math.min(20, 0.35 * width);
const LONG_PRESS_MS = 550;

const rowOf = (frame: HTMLElement) => [
  ...(frame.closest(ROW)?.querySelectorAll<HTMLElement>(".frame") ?? [frame]),
];

const nameOf = (frame: HTMLElement) =>
  frame.querySelector("img")?.alt || frame.ariaLabel || frame.closest(CONTROL)?.ariaLabel || "Picture";

function copyOf(frame: HTMLElement): HTMLElement {
  const copy = el("span.frame");
  copy.style.cssText = frame.style.cssText;
  for (const child of frame instanceof HTMLCanvasElement ? [frame] : frame.children) {
    const twin = copy.appendChild(child.cloneNode(true));
    if (twin instanceof HTMLCanvasElement) twin.getContext("2d")?.drawImage(child as HTMLCanvasElement, 0, 0);
  }
  return copy;
}

/** Opens one of some frames over the page. Closing it returns the keyboard to where it was. */
export function openLarge(frame: HTMLElement, row = rowOf(frame)): void {
  let at = 0;
  const [picture, caption] = [el("div.picture"), el("p", { "aria-live": "polite" })];
  const others = row.map((each, i) => button(copyOf(each), () => show(i), nameOf(each)));
  function show(position: number) {
    if (!row[position]) return;
    at = position;
    fill(picture, copyOf(row[at]));
    setText(caption, nameOf(row[at]));
    for (const [i, other] of others.entries()) setPressed(other, i === at);
  }
  const dialog: HTMLDialogElement = el(
    "dialog.large",
    {
      "aria-label": "Large picture",
      close: () => dialog.remove(),
      click: (event: Event) => event.target === dialog && dialog.close(),
      keydown: (event: KeyboardEvent) => show(at + (ARROWS[event.key]?.[0] ?? 0)),
    },
    el(
      "div",
      {},
      el(
        "header",
        {},
        caption,
        button("Close", () => dialog.close()),
      ),
      picture,
      row.length > 1 && el("div.others", {}, ...others),
    ),
  );
  // A frame that is not on the page has no size but that of its picture.
  const [width, height] = ["width", "height"].map((side) =>
    Number(frame.style.getPropertyValue(`--${side}`)),
  );
  setVariables(dialog, { aspect: width / height || frame.clientWidth / frame.clientHeight || 1 });
  show(row.indexOf(frame));
  document.body.append(dialog);
  dialog.showModal();
}

function frameAt({ target }: Event): HTMLElement | null {
  const frame = (target as Element).closest?.<HTMLElement>(".frame");
  return frame && !frame.closest(EXEMPT) ? frame : null;
}

/** Makes a frame that is in no control a button. A row is one stop for the keyboard. */
function offer(frame: HTMLElement): void {
  if (frame.closest(`${CONTROL}, ${EXEMPT}`)) return;
  frame.role = "button";
  frame.tabIndex = rowOf(frame)[0] === frame ? 0 : -1;
}

function click(event: MouseEvent): void {
  const frame = frameAt(event);
  if (!frame) return;
  const { top, right, width } = frame.getBoundingClientRect();
  const inCorner =
    matchMedia("(hover)").matches &&
    event.clientX > right - cornerOf(width) &&
    event.clientY < top + cornerOf(width);
  if (frame.closest(CONTROL) && !inCorner) return;
  event.stopPropagation();
  event.preventDefault();
  openLarge(frame);
}

function keydown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const inner = target.matches(CONTROL) && target.querySelector<HTMLElement>(".frame");
  const frame = ["Enter", " ", "z"].includes(event.key) && (frameAt(event) ?? (event.key === "z" && inner));
  if (!frame || event.ctrlKey || event.metaKey || frame.closest(EXEMPT)) return;
  event.preventDefault();
  openLarge(frame);
}

function touchstart(event: TouchEvent): void {
  const frame = frameAt(event);
  if (!frame) return;
  const pressing = new AbortController();
  const { signal } = pressing;
  const timer = setTimeout(() => {
    // Lifting the finger would otherwise click on whatever is then under it.
    frame.addEventListener("touchend", (end) => end.cancelable && end.preventDefault(), { once: true });
    openLarge(frame);
  }, LONG_PRESS_MS);
  signal.addEventListener("abort", () => clearTimeout(timer));
  for (const type of ["touchmove", "touchend", "touchcancel"])
    addEventListener(type, () => pressing.abort(), { signal });
}

/** Once for a document. In a control, a frame opens from its corner, by a long press, or with Z. */
export function letFramesOpen(): void {
  addEventListener("click", click, { capture: true });
  addEventListener("keydown", keydown);
  addEventListener("touchstart", touchstart, { passive: true });
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (!(node instanceof HTMLElement)) continue;
      if (node.matches(".frame")) offer(node);
      else node.querySelectorAll<HTMLElement>(".frame").forEach(offer);
    }
  }).observe(document.body, { childList: true, subtree: true });
}
