import { crc32 } from "node:zlib";
import { damagedScratch, readScratch } from "../core/files.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import { allocate } from "../kernels/memory.ts";
import {
  CHECKSUM_AT,
  DIRECTORY_AT,
  DIRECTORY_ENTRY_BYTES,
  FRAME_BYTES,
  type KeyRange,
  type Run,
  SAMPLE_KEY_AT,
  SAMPLE_LENGTH_AT,
} from "./run.ts";

/** Whether the sample at `at` is below (negative), at or above the key. */
function compareSample(samples: Buffer, at: number, key: string): number {
  const length = samples.readUint16LE(at + SAMPLE_LENGTH_AT);
  for (let index = 0; index < Math.min(length, key.length); index++) {
    const difference = samples[at + SAMPLE_KEY_AT + index] - key.charCodeAt(index);
    if (difference !== 0) return difference;
  }
  return length - key.length;
}

/** Reads a run's blocks, and checks each. It keeps no file open, so a merge needs one descriptor at any fan-in. */
export class RunReader {
  readonly #run: Run;
  readonly #buffer: Address;
  readonly #capacity: number;
  /** The bytes of the buffer that are still to be used, and those of the file that are still to be read. */
  #at = 0;
  #filled = 0;
  #position = 0;
  #end = 0;

  constructor(run: Run, capacity: number) {
    this.#run = run;
    this.#capacity = capacity;
    this.#buffer = allocate(capacity);
  }

  /** Aims at the blocks that can hold keys of the range. They may hold others too, at either end. */
  seek({ partition, from, to }: KeyRange): void {
    const { path, partitions, bytes: runBytes } = this.#run;
    const entry = Buffer.allocUnsafe(DIRECTORY_ENTRY_BYTES);
    readScratch(path, entry, runBytes - (partitions - partition) * DIRECTORY_ENTRY_BYTES);
    if (entry.readDoubleLE(DIRECTORY_AT.crc) !== crc32(entry.subarray(0, DIRECTORY_AT.crc))) throw damagedScratch(path);
    this.#at = this.#filled = this.#buffer;
    this.#position = entry.readDoubleLE(DIRECTORY_AT.blocks);
    this.#end = entry.readDoubleLE(DIRECTORY_AT.samples);
    const sampleBytes = entry.readDoubleLE(DIRECTORY_AT.end) - this.#end;
    if (sampleBytes === 0 || (from === undefined && to === undefined)) return;

    const samples = Buffer.allocUnsafe(sampleBytes);
    readScratch(path, samples, this.#end);
    if (samples.readUint32LE(CHECKSUM_AT) !== crc32(samples.subarray(FRAME_BYTES))) throw damagedScratch(path);
    const starts: number[] = [];
    for (
      let at = FRAME_BYTES;
      at < sampleBytes;
      at += SAMPLE_KEY_AT + samples[at + SAMPLE_LENGTH_AT] + 256 * samples[at + SAMPLE_LENGTH_AT + 1]
    )
      starts.push(at);
    const countBelow = (key: string) => {
      let low = 0;
      for (let high = starts.length; low < high;) {
        const middle = (low + high) >> 1;
        if (compareSample(samples, starts[middle], key) < 0) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    const first = from === undefined ? 0 : countBelow(`${from}\0`);
    const last = to === undefined ? starts.length : countBelow(to);
    if (first > 0) this.#position = samples.readDoubleLE(starts[first - 1]);
    if (last < starts.length) this.#end = samples.readDoubleLE(starts[last]);
  }

  get #holdsBlock(): boolean {
    return (
      this.#filled - this.#at >= FRAME_BYTES && this.#filled - this.#at - FRAME_BYTES >= view.getUint32(this.#at, true)
    );
  }

  /** Returns the start and end of the next block's pairs, valid until the next call. They are equal after the last. */
  nextBlock(): [Address, Address] {
    if (this.#at === this.#filled && this.#position >= this.#end) return [0, 0];
    if (!this.#holdsBlock) this.#refill();
    const start = this.#at + FRAME_BYTES;
    const end = start + view.getUint32(this.#at, true);
    const isSound =
      this.#holdsBlock &&
      end > start &&
      kernel.checksum(start, end - start) === view.getInt32(this.#at + CHECKSUM_AT, true);
    if (!isSound) throw damagedScratch(this.#run.path);
    this.#at = end;
    return [start, end];
  }

  #refill(): void {
    const kept = this.#filled - this.#at;
    const length = Math.min(this.#capacity - kept, this.#end - this.#position);
    bytes.copyWithin(this.#buffer, this.#at, this.#filled);
    this.#at = this.#buffer;
    this.#filled = this.#buffer + kept + length;
    readScratch(this.#run.path, bytes.subarray(this.#buffer + kept, this.#filled), this.#position);
    this.#position += length;
  }
}
