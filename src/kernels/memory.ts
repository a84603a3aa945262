// Hands out kernel memory. Nothing is freed singly: each task starts afresh.
import { SCRATCH_COPIES, ShortOfRoom } from "../core/limits.ts";
import { KIB, MIB } from "../core/units.ts";
import { type Address, BATCH_ROWS, type Column, HEAP_BASE, Span } from "./exports.ts";
import { bytes, kernel, KERNEL_BYTES, RECORD_ROOM, words } from "./kernel.ts";

/** Kernels read and write whole vectors, up to this far past the end of a buffer. */
export const SLACK_BYTES = 128;
export const CACHE_LINE_BYTES = 64;

export { BATCH_ROWS, RECORD_ROOM };
/** The size of an address, a length or an index. */
export const WORD_BYTES = Int32Array.BYTES_PER_ELEMENT;
export const DOUBLE_BYTES = Float64Array.BYTES_PER_ELEMENT;
/** A column has room for two batches, since `listWords` may list more words than it is asked for. */
export const COLUMN_ROWS = 2 * BATCH_ROWS;
/** Input is read, and output written, in blocks that stay in cache. */
export const BLOCK_BYTES = 256 * KIB;

const SCRATCH_BYTES = SCRATCH_COPIES * RECORD_ROOM + 2 * MIB;

let top = 0;
/** Where the task's memory ends, and the furthest that `top` has been since the last `allocateLasting`. */
let end = KERNEL_BYTES;
let furthestTop = 0;
let scratch: Address = 0;

export function resetMemory(): void {
  top = HEAP_BASE;
  end = KERNEL_BYTES;
  scratch = allocate(SCRATCH_BYTES);
  clearScratch();
}

/** Ends the life of everything that the kernels made for the last batch. */
export function clearScratch(): void {
  kernel.resetScratch(scratch, scratch + SCRATCH_BYTES);
}

/** `unit` is a power of two. */
export function alignUp(address: Address, unit: number): Address {
  return (address + unit - 1) & -unit;
}

/** Like the kernel `borrowScratch`, but the address suits a column. */
export function borrowAligned(size: number): Address {
  return alignUp(kernel.borrowScratch(size + Span.size), Span.size);
}

export function freeBytes(): number {
  return end - top - 2 * SLACK_BYTES;
}

/** The bytes are not zeroed. */
export function allocate(size: number): Address {
  if (size > freeBytes()) throw new ShortOfRoom("the job");
  const start = alignUp(top, CACHE_LINE_BYTES);
  top = start + size + SLACK_BYTES;
  furthestTop = Math.max(furthestTop, top);
  return start;
}

/**
 * Allocates at the far end of memory, once for a task. If the last call asked for the same size, `isIntact` tells
 * whether the bytes are still as that task left them.
 */
export function allocateLasting(size: number): { start: Address; isIntact: boolean } {
  if (size > freeBytes()) throw new ShortOfRoom("the job");
  end = (KERNEL_BYTES - size - SLACK_BYTES) & -CACHE_LINE_BYTES;
  const isIntact = furthestTop <= end;
  furthestTop = top;
  return { start: end, isIntact };
}

export function allocateColumn(): Column {
  return allocate(COLUMN_ROWS * Span.size);
}

/** Lays out an array of addresses or other 32-bit numbers. `structs.ts` does the same for structs. */
export function allocateWords(values: readonly number[]): Address {
  const start = allocate(values.length * WORD_BYTES);
  words.set(values, start >> 2);
  return start;
}

/** Returns a span: the start and the length. */
export function allocateBytes(content: string | Uint8Array): [Address, number] {
  const source = Buffer.from(content);
  const start = allocate(source.length);
  bytes.set(source, start);
  return [start, source.length];
}
