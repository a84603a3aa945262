import type { Address, Column } from "../kernels/exports.ts";
import { words } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";

/** In `shared`: the key equals the one before it. */
const SAME_KEY = -1;

/** Pairs in key order, a batch at a time. A batch is valid until the next call of `next`. */
export abstract class Pairs {
  readonly keys: Column = allocateColumn();
  readonly values: Column = allocateColumn();
  /** For each pair, as 32 bits: how many bytes its key shares with the one before, perhaps rounded down to four. */
  readonly shared: Address = allocate(4 * BATCH_ROWS);

  /** Fills the columns, and returns the number of pairs: 0 at the end. */
  abstract next(): number;

  sharedBytes(row: number): number {
    return words[(this.shared >> 2) + row];
  }

  repeatsKey(row: number): boolean {
    return this.sharedBytes(row) === SAME_KEY;
  }
}
