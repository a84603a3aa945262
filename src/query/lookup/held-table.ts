// A lookup table in kernel memory, where it counts against the cap. A worker's first task fills it for the others.
import { changedWhileRead } from "../../input/decode.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { allocateLasting } from "../../kernels/memory.ts";
import { RowIndex } from "./row-index.ts";
import { inputOf, sideReader, TablePairs } from "./table-reader.ts";
import { heldBytesFor, type LookupTable, repeatedKeyError, type TableSize } from "./table.ts";

/** Whether this thread has filled the table. It serves one job, which has one table. */
let isFilled = false;

export class HeldTable {
  readonly #table: LookupTable;
  readonly #size: TableSize;
  readonly #path: string;
  readonly #index: RowIndex;
  /** Only for a task that must fill the table. */
  readonly #pairs: TablePairs | undefined;

  constructor(table: LookupTable, size: TableSize, path: string) {
    this.#table = table;
    this.#size = size;
    this.#path = path;
    const { start, isIntact } = allocateLasting(heldBytesFor(size));
    this.#index = new RowIndex(start, size);
    isFilled &&= isIntact;
    if (!isFilled) this.#pairs = new TablePairs(sideReader(table), table);
  }

  async start(): Promise<void> {
    const [pairs, index] = [this.#pairs, this.#index];
    if (!pairs) return;
    const input = inputOf(this.#table, this.#path);
    index.clear();
    try {
      await pairs.reader.open({ input, start: 0, end: Infinity });
      while (await pairs.reader.next(Infinity)) {
        const count = pairs.take();
        if (!index.add(pairs.keys, pairs.values, count)) throw changedWhileRead(input);
      }
    } finally {
      await pairs.reader.close();
    }
    if (pairs.size.pairBytes < this.#size.pairBytes) throw changedWhileRead(input);
    if (index.repeatedKey !== undefined) throw repeatedKeyError(this.#table, index.repeatedKey);
    isFilled = true;
  }

  find(keys: Column, count: number): Address {
    return this.#index.find(keys, count);
  }
}
