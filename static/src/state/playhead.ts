import { changes } from "../memo";
import type { Context } from "./context";

/** How long a walk takes from one end to the other. */
const SWEEP_MS = 1700;

/**
 * How far along their walks some views are. It moves in every frame while it plays, so it is kept apart from the
 * store, which learns only where the reader stops it.
 */
export class Playhead {
  /** From 0 to the last step, and between two steps only while it moves. */
  position = 0;
  readonly last: number;
  private readonly listeners = new Set<() => void>();
  private request: number | null = null;

  constructor(private readonly context: Context) {
    const stepped = changes();
    this.last = context.study.walks.steps - 1;
    context.store.watch(({ step }) => stepped(step) && this.seek(step ?? this.last), context.signal);
    context.signal.addEventListener("abort", () => this.halt());
  }

  get playing(): boolean {
    return this.request !== null;
  }

  /** Calls `listener` after every move. */
  watch(listener: () => void): void {
    this.listeners.add(listener);
  }

  /** Goes to a position, as during a drag. */
  seek(position: number): void {
    this.halt();
    this.moveTo(position);
  }

  /** Stays at a step, which enters the link. */
  rest(step: number): void {
    this.seek(step);
    this.context.store.set({ step });
  }

  /** Goes to and fro until it is stopped. */
  play(): void {
    const phase = Math.acos(1 - (2 * this.position) / this.last) / Math.PI;
    this.context.store.set({ step: null, look: "walk" });
    this.run(phase, Number.POSITIVE_INFINITY);
  }

  /** Plays there, back and there again, unless the reader has stopped it or asks for less motion. */
  introduce(): void {
    const { step, look } = this.context.store.state;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (step === null && look === "walk" && !still && !this.playing) this.run(0, 3);
  }

  /** A phase counts sweeps, so it is even at the first step and odd at the last. */
  private run(from: number, until: number): void {
    let start: number | undefined;
    const tick = (now: number) => {
      start ??= now;
      const phase = Math.min(until, from + (now - start) / SWEEP_MS);
      this.request = phase < until ? requestAnimationFrame(tick) : null;
      this.moveTo((this.last * (1 - Math.cos(Math.PI * phase))) / 2);
    };
    this.halt();
    this.request = requestAnimationFrame(tick);
  }

  private halt(): void {
    if (this.request !== null) cancelAnimationFrame(this.request);
    this.request = null;
  }

  private moveTo(position: number): void {
    this.position = position;
    for (const listener of this.listeners) listener();
  }
}
