import { inspect } from "node:util";
import { excerpt } from "../../core/wording.ts";
import type { Cursor } from "../../encoding/cursor.ts";
import { groupEnd, writeTypedKey } from "../../encoding/keys.ts";
import type { Definition, Partition } from "../../job/types.ts";

export function showKey(key: unknown): string {
  return excerpt(inspect(key, { breakLength: Infinity }));
}

/** How one job's keys are written, grouped and sent to parts. */
export class KeyLayout {
  readonly groupBy: number | undefined;
  /** Strings are written as they are. Otherwise they must show where they end, or be inverted. */
  readonly hasPlainStrings: boolean;
  /** Keys that differ can be in one group. */
  readonly hasGroups: boolean;
  readonly #descending: boolean[];
  /** The job has a function for that. */
  readonly choosesParts: boolean;
  readonly #job: Definition;

  /** With `spreads`, a value may follow the part of a key that decides its group. */
  constructor(job: Definition, spreads: boolean) {
    this.#job = job;
    this.choosesParts = typeof job.partition === "function";
    this.groupBy = job.groupBy;
    this.#descending = (job.order ?? []).map((direction) => direction === "desc");
    this.hasGroups = spreads || job.groupBy !== undefined;
    this.hasPlainStrings = !this.hasGroups && !this.#descending[0];
  }

  write(out: Cursor, key: unknown): void {
    if (typeof key === "string" && this.hasPlainStrings) return out.writeText(key);
    if (this.groupBy && !(Array.isArray(key) && key.length >= this.groupBy)) {
      throw new TypeError(
        `with groupBy: ${this.groupBy}, a key must be an array of at least that many items, and ${showKey(key)} is not`,
      );
    }
    writeTypedKey(out, key, this.#descending);
  }

  groupEnd(bytes: Uint8Array, start: number, end: number): number {
    return this.hasGroups ? groupEnd(bytes, start, end, this.groupBy) : end;
  }

  /** The part that the job's own `partition` gives. */
  chosenPartition(key: unknown, value: unknown, reducers: number): number {
    const partition = (this.#job.partition as Partition<unknown, unknown>)(key, value, reducers);
    if (Number.isInteger(partition) && partition >= 0 && partition < reducers) return partition;
    throw new RangeError(
      `partition returned ${showKey(partition)} for the key ${showKey(key)}; it must be a whole number from 0 to ${reducers - 1}`,
    );
  }
}
