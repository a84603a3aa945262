// The rows that a join has found for the records. They are in input order, so a task reads them in step with its input.
import { Heartbeat } from "../../core/heartbeat.ts";
import { clamp } from "../../core/units.ts";
import { nextPosition, positionsOf } from "../../input/positions.ts";
import type { RecordReader } from "../../input/reader.ts";
import { type Address, type Column, Matches, type Pointer } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, RECORD_ROOM, WORD_BYTES } from "../../kernels/memory.ts";
import { allocateStruct, writeField } from "../../kernels/structs.ts";
import { MergedPairs } from "../../shuffle/merge.ts";
import type { JoinedRows } from "./table.ts";

export class MatchedRows {
  readonly #reader: RecordReader;
  readonly #positions: Column;
  readonly #writePositions: () => void;
  readonly #pairs: MergedPairs;
  readonly #matches: Pointer<"Matches">;
  readonly #found = allocate(WORD_BYTES * BATCH_ROWS);

  constructor({ runs, longestRowBytes }: JoinedRows, reader: RecordReader) {
    this.#reader = reader;
    [this.#positions, this.#writePositions] = positionsOf(reader);
    const { keys: positions, values: rows, shared } = (this.#pairs = new MergedPairs(runs, new Heartbeat()));
    this.#matches = allocateStruct(Matches, { positions, rows, shared, count: 0, longestRow: 0, taken: 0 });
    // A batch's rows are copied to scratch, where they may take as much as one record.
    reader.mostRows = clamp(Math.floor(RECORD_ROOM / longestRowBytes), 1, BATCH_ROWS);
  }

  async start(): Promise<void> {
    this.#pairs.open({ partition: 0, from: nextPosition(this.#reader) });
  }

  #readOn(): boolean {
    // The merge clears the scratch memory, in which the batch of records has cells.
    const scratch = kernel.borrowScratch(0);
    const count = this.#pairs.next();
    kernel.keepScratch(scratch);
    writeField(Matches, this.#matches, "count", count);
    writeField(Matches, this.#matches, "taken", 0);
    return count > 0;
  }

  find(_keys: Column, count: number): Address {
    const rows = this.#found;
    this.#writePositions();
    let done = 0;
    do done = kernel.takeMatches(this.#matches, this.#positions, done, count, rows);
    while (done < count && this.#readOn());
    kernel.clearBytes(rows + WORD_BYTES * done, WORD_BYTES * (count - done));
    return rows;
  }
}
