import { type Address, type Column, SAME_KEY } from "../kernels/exports.ts";
import { kernel, words } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, WORD_BYTES } from "../kernels/memory.ts";

/** Pairs in key order, a batch at a time. A batch is valid until the next call of `next`. */
export abstract class Pairs {
  readonly keys: Column = allocateColumn();
  readonly values: Column = allocateColumn();
  /** A word for each pair: SAME_KEY, or how many bytes its key shares with the one before, perhaps rounded down. */
  readonly shared: Address = allocate(WORD_BYTES * BATCH_ROWS);

  /** Fills the columns, and returns the number of pairs: 0 at the end. */
  abstract next(): number;

  sharedBytes(row: number): number {
    return words[(this.shared >> 2) + row];
  }

  /** How many keys begin among the rows from `first` up to `end`. */
  keysBetween(first: number, end: number): number {
    return kernel.countKeys(this.shared + WORD_BYTES * first, end - first);
  }

  /** The first row after this one whose key has other first bytes, or `count`. */
  endOfPrefix(row: number, count: number, prefixBytes: number): number {
    return kernel.endOfPrefix(this.keys, this.shared, row, count, prefixBytes);
  }

  repeatsKey(row: number): boolean {
    return this.sharedBytes(row) === SAME_KEY;
  }
}
