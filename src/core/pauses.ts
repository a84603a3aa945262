// For a loop of the coordinator over very many files.
import { setImmediate } from "node:timers/promises";
import { dropGarbage } from "./garbage.ts";

const TURNS_PER_PAUSE = 4096;
/** A shorter loop leaves too little garbage to be worth a collection. */
const FREE_TURNS = 4 * TURNS_PER_PAUSE;

/** Counts a loop's turns. Now and then it lets Ctrl-C and timers be heard, and keeps the garbage within the cap. */
export class Pauses {
  readonly #signal: AbortSignal | undefined;
  #turns = 0;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** To be asked after each turn, or after so many. */
  isDue(turns = 1): boolean {
    return (this.#turns += turns) % TURNS_PER_PAUSE < turns;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.#signal?.throwIfAborted();
    if (this.#turns > FREE_TURNS) dropGarbage();
  }
}
