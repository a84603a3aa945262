// Rows of a lookup table in kernel memory, by their keys. It is the shuffle's hash table, at a fixed size.
import { cellBytes } from "../../kernels/columns.ts";
import { type Address, type Column, type Pointer, Table } from "../../kernels/exports.ts";
import { bytes, kernel, words } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, WORD_BYTES } from "../../kernels/memory.ts";
import { writeStruct } from "../../kernels/structs.ts";
import { indexBitsFor, indexBytesFor, type TableSize } from "./table.ts";

export class RowIndex {
  /** Of the keys that two rows have, the first in byte order. One character is one byte. */
  repeatedKey: string | undefined;
  readonly #state: Pointer<"Table"> = allocate(Table.size);
  readonly #found = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #start: Address;
  readonly #room: TableSize;
  #left!: TableSize;

  /** It takes `heldBytesFor(room)` from `start` on, and finds the rows that are there until it is cleared. */
  constructor(start: Address, room: TableSize) {
    this.#start = start;
    this.#room = room;
    this.#rewind();
  }

  #rewind(): void {
    const [index, heap] = [this.#start, this.#start + indexBytesFor(this.#room)];
    writeStruct(Table, this.#state, { heap, top: heap, recordCount: 0, index, indexBits: indexBitsFor(this.#room) });
    this.#left = { ...this.#room };
  }

  clear(): void {
    bytes.fill(0, this.#start, this.#start + indexBytesFor(this.#room));
    this.#rewind();
  }

  /** Adds all of these rows, or returns false if they don't fit. */
  add(keys: Column, rows: Column, count: number): boolean {
    const pairBytes = kernel.totalLength(keys, count) + kernel.totalLength(rows, count);
    if (count > this.#left.rowCount || pairBytes > this.#left.pairBytes) return false;
    this.#left.rowCount -= count;
    this.#left.pairBytes -= pairBytes;
    const repeats = kernel.addPairs(this.#state, keys, rows, count, this.#found);
    for (let index = 0; index < repeats; index++) this.#noteRepeated(keys, words[(this.#found >> 2) + index]);
    return true;
  }

  /** For the keys of rows that are not added. */
  checkAbsent(keys: Column, count: number): void {
    this.find(keys, count);
    for (let row = 0; row < count; row++) if (words[(this.#found >> 2) + row] !== 0) this.#noteRepeated(keys, row);
  }

  #noteRepeated(keys: Column, row: number): void {
    const key = cellBytes(keys, row).toString("latin1");
    if (this.repeatedKey === undefined || key < this.repeatedKey) this.repeatedKey = key;
  }

  /** Returns a list with the address of each key's row, or 0. It is valid until the next call. */
  find(keys: Column, count: number): Address {
    kernel.findPairs(this.#state, keys, count, this.#found);
    return this.#found;
  }
}
