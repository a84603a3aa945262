// Lets the kernel add up the numbers that a job emits, in the state of each key. See `tally-layout.ts`.
import type { Address } from "../../kernels/exports.ts";
import { doubles, kernel, words } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, DOUBLE_BYTES, WORD_BYTES } from "../../kernels/memory.ts";
import { COUNT_BYTES, type Table } from "../../shuffle/table.ts";
import { isMissing } from "./folds.ts";
import type { PairBatch } from "./pair-batch.ts";
import { TALLY_AT, type TallyPlace } from "./tally-layout.ts";

const DOUBLES = doubles;

/** Only counts the batch's keys. A state begins with a zero byte, which is the mark TALLY. */
export function putCounted(table: Table, batch: PairBatch): void {
  table.put(batch.keys, 0, batch.count, TALLY_AT.count + COUNT_BYTES);
  kernel.countRows(table.states, batch.take(), TALLY_AT.count);
}

export class Tallies {
  /** For each part of the values, a double for each row of the batch. NaN is a missing one. */
  readonly numbers: Address;
  readonly #refused = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #places: TallyPlace[];
  /** How many parts have a tally: as the batch needs it, and in the table's states. */
  #neededCount = 1;
  #storedCount = 1;

  constructor(tallyPlaces: TallyPlace[]) {
    this.#places = tallyPlaces;
    this.numbers = allocate(DOUBLE_BYTES * BATCH_ROWS * tallyPlaces.length);
  }

  /** Notes the parts of one value, if each is a number or missing. */
  takeParts(parts: unknown[], row: number): boolean {
    let at = (this.numbers >> 3) + row;
    for (let place = 0; place < parts.length; place++, at += BATCH_ROWS) {
      const part = parts[place];
      if (typeof part === "number") {
        DOUBLES[at] = part;
        if (place >= this.#neededCount) this.#neededCount = place + 1;
      } else if (isMissing(part)) DOUBLES[at] = NaN;
      else return false;
    }
    return true;
  }

  /** Adds the batch to the table. Returns each number that the kernel could not add exactly, as a value of its own. */
  flush(table: Table, batch: PairBatch): [row: number, value: unknown][] {
    const refused: [number, unknown][] = [];
    if (this.#neededCount > this.#storedCount) table.flush();
    const used = this.#places.slice(0, (this.#storedCount = this.#neededCount));
    const areSeveral = this.#places.length > 1;
    const count = batch.take();
    table.put(batch.keys, 0, count, used.at(-1)!.end);
    for (const [place, { shift, hasRange }] of used.entries()) {
      const numbers = this.numbers + DOUBLE_BYTES * BATCH_ROWS * place;
      const refusals = kernel.tallyDoubles(
        table.states,
        count,
        TALLY_AT.count + shift,
        numbers,
        hasRange,
        this.#refused,
      );
      for (let index = 0; index < refusals; index++) {
        const row = words[(this.#refused >> 2) + index];
        const number = doubles[(numbers >> 3) + row];
        if (!areSeveral) refused.push([row, number]);
        else if (!Number.isNaN(number))
          refused.push([row, this.#places.map((_, other) => (other === place ? number : null))]);
      }
    }
    return refused;
  }
}
