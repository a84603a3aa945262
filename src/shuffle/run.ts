// A run is a spill file: the pairs of every partition, each in key order.
//
//   for each partition   blocks, then samples
//   block                length u32, checksum u32, pairs as in `kernels/assembly/run.ts`
//   sample               offset of a block f64, key length u16, key; the samples together have a length and a CRC-32
//   directory            for each partition: where its blocks begin, where its samples begin and end; f64 each,
//                        and their CRC-32 as a fourth
//
// All keys before a sample's block are smaller than the sample, and none from there on is. A sample is only as long
// as it takes to say that.

export { MAX_FAN_IN } from "../kernels/exports.ts";

/** The length and the checksum before a block, or before a partition's samples. */
export const FRAME_BYTES = 8;
export const CHECKSUM_AT = 4;
export const SAMPLE_LENGTH_AT = 8;
export const SAMPLE_KEY_AT = 10;
/** Where the fields of a directory entry lie. */
export const DIRECTORY_AT = { blocks: 0, samples: 8, end: 16, crc: 24 } as const;
export const DIRECTORY_ENTRY_BYTES = 32;
/** More than the slack and alignment that kernel memory adds to a buffer. */
export const ALLOCATION_OVERHEAD_BYTES = 256;
/** The least that a merge reads of a run at a time. */
const MIN_READ_BYTES = 65_536;

/** What the coordinator knows of a run. */
export interface Run {
  path: string;
  bytes: number;
  partitions: number;
  largestBlock: number;
}

/** A key near which a partition could be cut, and the spilled bytes that it stands for. One character is one byte. */
export interface CutSample {
  partition: number;
  key: string;
  bytes: number;
}

/** The keys of a partition from `from` up to, but without, `to`. One character is one byte. */
export interface KeyRange {
  partition: number;
  from?: string;
  to?: string;
}

/** The memory that merging takes for a run, at least. */
export function mergeBytes(run: Run): number {
  return Math.max(MIN_READ_BYTES, run.largestBlock + FRAME_BYTES) + ALLOCATION_OVERHEAD_BYTES;
}
