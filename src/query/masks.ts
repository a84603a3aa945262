// A mask has a byte for each row of a batch: 1 or 0. These functions work on four rows at a time.
import { ACCEPTS_GREATER, type Address, type Column } from "../kernels/exports.ts";
import { kernel, words } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, WORD_BYTES } from "../kernels/memory.ts";

const ALL_ONES = 0x01010101;

export function allocateMask(): Address {
  return allocate(BATCH_ROWS);
}

/** Changes `mask`. */
export function joinMasks(junction: "and" | "or", mask: Address, other: Address, count: number): void {
  for (let at = 0; at < count; at += WORD_BYTES) {
    if (junction === "and") words[(mask + at) >> 2] &= words[(other + at) >> 2];
    else words[(mask + at) >> 2] |= words[(other + at) >> 2];
  }
}

export function invertMask(mask: Address, count: number): void {
  for (let at = 0; at < count; at += WORD_BYTES) words[(mask + at) >> 2] ^= ALL_ONES;
}

/** Writes 1 for each cell that isn't empty. */
export function markFilled(mask: Address, column: Column, count: number): void {
  kernel.compareCells(column, count, 0, 0, ACCEPTS_GREATER, mask);
}
