import { LimitError } from "../../core/errors.ts";
import { MAX_KEPT_VALUES } from "../../core/limits.ts";
import type { Values } from "../../job/types.ts";

const WATCHED_VALUES = 1_000_000;
const ITEM_BYTES = 8;

/** Steps through one group's pairs. */
export interface GroupPairs {
  nextPair(): boolean;
  key(): unknown;
  value(): unknown;
}

/** Without this error the member would be undefined, and the job would go on with that. */
function noArray(member: string, instead: string): TypeError {
  return new TypeError(`there is no ${member}, since values are streamed and are no array; write ${instead}`);
}

/** What `reduce` and `combine` get. A second pass is an error, since it would silently find nothing. */
export class GroupValues implements Values {
  #pairs: GroupPairs | undefined;
  #isDone = false;
  #count = 0;
  #heapBytes = 0;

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

  get length(): never {
    throw noArray("values.length", "[...values].length, or use the aggregator count");
  }

  get 0(): never {
    throw noArray("values[0]", "const [first] = values");
  }

  next(): IteratorResult<unknown> {
    if (this.#isDone || !this.#open().nextPair()) return { done: (this.#isDone = true), value: undefined };
    if (++this.#count === WATCHED_VALUES || this.#count === MAX_KEPT_VALUES) this.#watchHeap();
    return { done: false, value: this.#pairs!.value() };
  }

  /** V8 ends the whole process when `[...values]` outgrows an array, so a heap that grows like that stops the job first. */
  #watchHeap(): void {
    const before = this.#heapBytes;
    this.#heapBytes = process.memoryUsage().heapUsed;
    if (this.#count < MAX_KEPT_VALUES || this.#heapBytes - before < 0.9 * ITEM_BYTES * MAX_KEPT_VALUES) return;
    throw new LimitError(
      `the job keeps over ${MAX_KEPT_VALUES} values of one key, which is more than an array holds at any --memory\n` +
        "Read the values one at a time, or use an aggregator.",
    );
  }

  [Symbol.iterator](): this {
    this.#open();
    return this;
  }

  close(): void {
    this.#pairs = undefined;
  }
}
