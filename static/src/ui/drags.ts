// Dragging by mouse, pen or finger. A finger that sets off up or down is scrolling the page, and is left to it.

export type Point = [x: number, y: number];

export interface Drag {
  move(to: Point): void;
  end?(): void;
}

export interface Presses {
  /** A drag from a point of the element. */
  drag(from: Point, press: PointerEvent): Drag;
  click(at: Point): void;
}

/** A press that moves less than this many pixels is a click. */
const SLOP = { mouse: 3, touch: 10 };
/** A finger that has rested for this long may drag in any direction. */
const HOLD_MS = 300;

export function pointIn(element: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

export function watchPresses(element: HTMLElement, presses: Presses): void {
  let claimed = false;
  let abandon: (() => void) | undefined;

  function begin(press: PointerEvent) {
    abandon?.();
    if (press.button || !press.isPrimary) return;
    const touch = press.pointerType === "touch";
    const from = pointIn(element, press);
    const listening = new AbortController();
    const timer = touch ? setTimeout(() => claim(true), HOLD_MS) : undefined;
    let drag: Drag | undefined;

    function claim(value: boolean) {
      claimed = value;
      element.classList.toggle("grabbed", value && touch);
    }
    function finish() {
      clearTimeout(timer);
      listening.abort();
      abandon = undefined;
      claim(false);
      drag?.end?.();
    }
    function move({ clientX, clientY }: PointerEvent) {
      const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
      if (!drag) {
        if (Math.hypot(dx, dy) < SLOP[touch ? "touch" : "mouse"]) return;
        if (touch && !claimed && Math.abs(dy) > Math.abs(dx)) return finish();
        claim(true);
        drag = presses.drag(from, press);
      }
      drag.move([from[0] + dx, from[1] + dy]);
    }
    function release() {
      finish();
      if (!drag) presses.click(from);
    }

    abandon = finish;
    const { signal } = listening;
    element.setPointerCapture(press.pointerId);
    element.addEventListener("pointermove", move, { signal });
    element.addEventListener("pointerup", release, { signal });
    element.addEventListener("pointercancel", finish, { signal });
    element.addEventListener("contextmenu", (event) => touch && event.preventDefault(), { signal });
  }

  element.classList.add("draggable");
  element.addEventListener("pointerdown", begin);
  element.addEventListener("touchmove", (event) => claimed && event.cancelable && event.preventDefault(), {
    passive: false,
  });
}
