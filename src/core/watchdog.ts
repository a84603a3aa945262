import type { Heartbeat } from "./heartbeat.ts";

/** Notices a task whose heartbeat stands still. Time is counted in ticks, so a machine's sleep adds none. */
export class Watchdog {
  readonly #heartbeat: Heartbeat;
  readonly #tickMs: number;
  readonly #timeoutMs: number;
  #beats = 0;
  #stillMs = 0;

  /** The owner calls `tick` every `tickMs`. */
  constructor(heartbeat: Heartbeat, tickMs: number, timeoutMs: number) {
    this.#heartbeat = heartbeat;
    this.#tickMs = tickMs;
    this.#timeoutMs = timeoutMs;
  }

  tick(): void {
    const { beats, waiting } = this.#heartbeat;
    this.#stillMs = beats === this.#beats && !waiting ? this.#stillMs + this.#tickMs : 0;
    this.#beats = beats;
  }

  reset(): void {
    this.#stillMs = 0;
  }

  get hasExpired(): boolean {
    return this.#stillMs > this.#timeoutMs;
  }
}
