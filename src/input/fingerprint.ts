// A file that is cut and written again keeps its inode, and can pass its old size. Its content at both ends shows it.
import { crc32 } from "node:zlib";
import { readFully } from "../core/files.ts";
import { KIB } from "../core/units.ts";

export const SAMPLE_BYTES = KIB;

/** Where the samples of a file's first `bytes` begin. None goes past those bytes, so appending changes none. */
export function samplePositions(bytes: number): number[] {
  return bytes > SAMPLE_BYTES ? [0, bytes - SAMPLE_BYTES] : [0];
}

export function fingerprintOf(samples: Buffer[]): number {
  return samples.reduce((checksum, sample) => crc32(sample, checksum), 0);
}

export function readSamples(fd: number, bytes: number): Buffer[] {
  return samplePositions(bytes).map((position) => {
    const sample = Buffer.allocUnsafe(Math.min(SAMPLE_BYTES, bytes));
    return sample.subarray(0, readFully(fd, sample, position));
  });
}
