import { setCell } from "../../kernels/columns.ts";
import { type Address, type Column, TALLY_MARK } from "../../kernels/exports.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { TextKeys } from "./text-keys.ts";

/** The first byte of a value that an aggregator made, in place of one that the job emitted: a kernel's tally… */
export const TALLY = TALLY_MARK;
/** …or a state, as a value. */
export const STATE = 1;
/**
 * After the part of a key that decides its group: one of the group's values follows, behind a word for its place if
 * aggregators take several parts of a value. Nothing else sorts as late.
 */
export const SPREAD = 0xff;

/** Encoded pairs on their way into a table. Going there in batches saves a call into the kernel for each. */
export class PairBatch {
  readonly keys: Column = allocateColumn();
  readonly values: Column = allocateColumn();
  /** The keys whose cells are still to be filled. */
  readonly texts = new TextKeys();
  count = 0;

  add(keyStart: Address, keyEnd: Address, valueStart: Address, valueEnd: Address): void {
    setCell(this.keys, this.count, keyStart, keyEnd - keyStart);
    setCell(this.values, this.count++, valueStart, valueEnd - valueStart);
  }

  /** Empties the batch, and returns how many pairs its columns hold. */
  take(): number {
    const count = this.count;
    this.count = 0;
    return count;
  }
}
