// Hands out kernel memory. Nothing is freed singly: each task starts afresh.
import { KIB, MIB } from "../core/units.ts";
import { type Address, type Column, HEAP_BASE } from "./exports.ts";
import { bytes, kernel, KERNEL_BYTES, outOfMemory, words } from "./kernel.ts";

/** Kernels read and write whole vectors, up to this far past the end of a buffer. */
const SLACK_BYTES = 128;

/** The most rows or pairs in a batch. A column has room for twice as many, which the word lister needs. */
export const BATCH_ROWS = 512;
/** Input is read, and output written, in blocks that stay in cache. */
export const BLOCK_BYTES = 256 * KIB;
/** The longest record that memory allows. One lies in the input block, in scratch, in a batch and in the table. */
export const RECORD_ROOM = Math.floor(KERNEL_BYTES / 16);

const SCRATCH_BYTES = 4 * RECORD_ROOM + 2 * MIB;

let top = 0;
let scratch: Address = 0;

export function resetMemory(): void {
  top = HEAP_BASE;
  scratch = allocate(SCRATCH_BYTES);
  clearScratch();
}

/** Ends the life of everything that the kernels made for the last batch. */
export function clearScratch(): void {
  kernel.resetScratch(scratch, scratch + SCRATCH_BYTES);
}

export function freeBytes(): number {
  return KERNEL_BYTES - top - 2 * SLACK_BYTES;
}

/** The bytes are not zeroed. */
export function allocate(size: number): Address {
  if (size > freeBytes()) throw outOfMemory("the job");
  const start = (top + 63) & ~63;
  top = start + size + SLACK_BYTES;
  return start;
}

export function allocateColumn(): Column {
  return allocate(2 * BATCH_ROWS * 8);
}

/** Lays out a kernel's struct, or an array of them, from 32-bit fields. */
export function allocateWords(values: readonly number[]): Address {
  const start = allocate(values.length * 4);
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
