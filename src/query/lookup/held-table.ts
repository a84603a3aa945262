// A lookup table in kernel memory, where it counts against the cap. A worker's first task fills it for the others.
import { changedWhileRead } from "../../input/decode.ts";
import type { RecordReader } from "../../input/reader.ts";
import { cellBytes } from "../../kernels/columns.ts";
import { type Address, type Column, KEEP_FIRST, type Pointer, Table } from "../../kernels/exports.ts";
import { bytes, kernel, words } from "../../kernels/kernel.ts";
import { allocate, allocateLasting, BATCH_ROWS, WORD_BYTES } from "../../kernels/memory.ts";
import { allocateStruct, readField } from "../../kernels/structs.ts";
import { inputOf, sideReader, TablePairs } from "./table-reader.ts";
import { heldBytesFor, indexBitsFor, indexBytesFor, type LookupTable, repeatedKey, type TableSize } from "./table.ts";

/** Whether this thread has filled the table. It serves one job, which has one table. */
let isFilled = false;

export class HeldTable {
  readonly #table: LookupTable;
  readonly #size: TableSize;
  readonly #path: string;
  readonly #state: Pointer<"Table">;
  /** Only for a task that must fill the table. */
  readonly #source: { reader: RecordReader; pairs: TablePairs; values: Address } | undefined;
  #repeatedKey: Buffer | undefined;

  constructor(table: LookupTable, size: TableSize, path: string) {
    this.#table = table;
    this.#size = size;
    this.#path = path;
    const { start: index, isIntact } = allocateLasting(heldBytesFor(size));
    const heap = index + indexBytesFor(size);
    this.#state = allocateStruct(Table, { heap, top: heap, recordCount: 0, index, indexBits: indexBitsFor(size) });
    if ((isFilled &&= isIntact)) return;
    bytes.fill(0, index, heap);
    const reader = sideReader(table);
    this.#source = { reader, pairs: new TablePairs(reader, table), values: allocate(WORD_BYTES * BATCH_ROWS) };
  }

  async start(): Promise<void> {
    if (!this.#source) return;
    const { reader, pairs, values } = this.#source;
    const { rowCount, pairBytes } = this.#size;
    const input = inputOf(this.#table, this.#path);
    try {
      await reader.open({ input, start: 0, end: Infinity });
      while (await reader.next(Infinity)) {
        const count = pairs.take();
        if (pairs.size.rowCount > rowCount || pairs.size.pairBytes > pairBytes) throw changedWhileRead(input);
        this.#put(pairs, count, values);
      }
    } finally {
      await reader.close();
    }
    if (pairs.size.pairBytes < pairBytes) throw changedWhileRead(input);
    if (this.#repeatedKey) throw repeatedKey(this.#table, this.#repeatedKey);
    isFilled = true;
  }

  #put(pairs: TablePairs, count: number, values: Address): void {
    let newest = readField(Table, this.#state, "top");
    const before = readField(Table, this.#state, "recordCount");
    kernel.putPairs(this.#state, pairs.keys, pairs.values, count, 0, KEEP_FIRST, values);
    if (readField(Table, this.#state, "recordCount") === before + count) return;
    // A new key's value lies past all others.
    for (let row = 0; row < count; row++) {
      const [value, key] = [words[(values >> 2) + row], cellBytes(pairs.keys, row)];
      if (value > newest) newest = value;
      else if (!this.#repeatedKey || key.compare(this.#repeatedKey) < 0) this.#repeatedKey = Buffer.from(key);
    }
  }

  find(keys: Column, count: number, rows: Address): void {
    kernel.findPairs(this.#state, keys, count, rows);
  }
}
