// What counts as one thing that a reader did, and so as one step back.

/** Turns of the wheel, typing and arrow keys are one act until they pause for this long. */
const PAUSE_MS = 600;

/** Whether an event is one of a run, such as the letters of a word. */
function isRepetitive(event: Event): boolean {
  if (!(event instanceof KeyboardEvent)) return event.type === "wheel";
  const typing = (event.target as Element).matches("input[type=search], input[type=text]");
  return event.repeat || (typing ? event.key !== "Enter" : event.key.startsWith("Arrow"));
}

/** Calls `begun` at the start of each press with its drag, key, choice from a menu, or run of small changes. */
export function watchActs(begun: () => void, signal: AbortSignal): void {
  let run: Event | null = null;
  function heard(event: Event) {
    // Assistive technology clicks with no press before it, and a menu's choice comes long after the press.
    if (event.type === "click" && (event as MouseEvent).detail) return;
    if (event.type === "change" && !(event.target instanceof HTMLSelectElement)) return;
    const before = run;
    run = isRepetitive(event) ? event : null;
    const continues =
      run &&
      before?.type === run.type &&
      (run.type === "wheel" || before.target === run.target) &&
      run.timeStamp - before.timeStamp < PAUSE_MS;
    if (!continues) begun();
  }
  for (const type of ["pointerdown", "keydown", "wheel", "click", "change"])
    addEventListener(type, heard, { capture: true, passive: true, signal });
}
