// For a loop of the coordinator over very many files.
import { setImmediate } from "node:timers/promises";
import { dropGarbage } from "./garbage.ts";

const TURNS_PER_PAUSE = 4096;

/** Counts a loop's turns. Now and then it lets Ctrl-C and timers be heard, and keeps the garbage within the cap. */
export class Pauses {
  readonly #signal: AbortSignal | undefined;
  #turns = 0;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Mostly there is nothing to await. */
  turn(): Promise<void> | undefined {
    return ++this.#turns % TURNS_PER_PAUSE === 0 ? this.#pause() : undefined;
  }

  async #pause(): Promise<void> {
    await setImmediate();
    this.#signal?.throwIfAborted();
    if (this.#turns > 2 * TURNS_PER_PAUSE) dropGarbage();
  }
}
