import type { Values } from "../../job/types.ts";

/** Steps through one group's pairs. */
export interface GroupPairs {
  nextPair(): boolean;
  key(): unknown;
  value(): unknown;
}

/** What `reduce` and `combine` get. A second pass is an error, since it would silently find nothing. */
export class GroupValues implements Values {
  #pairs: GroupPairs | undefined;
  #isDone = false;

  constructor(pairs: GroupPairs) {
    this.#pairs = pairs;
  }

  #open(): GroupPairs {
    if (this.#pairs && !this.#isDone) return this.#pairs;
    throw new TypeError(
      "a key's values can be read only once, and only during the call; to keep them, copy them: [...values]",
    );
  }

  get key(): unknown {
    return this.#open().key();
  }

  next(): IteratorResult<unknown> {
    if (this.#isDone || !this.#open().nextPair()) return { done: (this.#isDone = true), value: undefined };
    return { done: false, value: this.#pairs!.value() };
  }

  [Symbol.iterator](): this {
    this.#open();
    return this;
  }

  close(): void {
    this.#pairs = undefined;
  }
}
