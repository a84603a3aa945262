import { crc32 } from "node:zlib";
import { appendToScratch } from "../core/files.ts";
import { clamp, KIB } from "../core/units.ts";
import { cellLength, cellStart } from "../kernels/columns.ts";
import { type Address, LONG_HEADER_BYTES, SHARED_ROUNDING } from "../kernels/exports.ts";
import { bytes, kernel, view } from "../kernels/kernel.ts";
import { allocate, BLOCK_BYTES } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import type { Pairs } from "./pairs.ts";
import {
  CHECKSUM_AT,
  type CutSample,
  DIRECTORY_AT,
  DIRECTORY_ENTRY_BYTES,
  FRAME_BYTES,
  type Run,
  SAMPLE_KEY_AT,
  SAMPLE_LENGTH_AT,
} from "./run.ts";

const MIN_BLOCK_BYTES = 32;
const MAX_BLOCK_BYTES = 32 * KIB;
const MAX_SAMPLE_KEY_BYTES = KIB;
const MAX_SAMPLES = 2048;
/** The coordinator gets a sample for about this many bytes, and at least LEAST_CUT_SAMPLES for a run. */
const CUT_SAMPLE_BYTES = 256 * KIB;
const LEAST_CUT_SAMPLES = 32;

/** Writes runs, one after another, and gathers what the coordinator needs to know of them. */
export class RunWriter {
  readonly runs: Run[] = [];
  readonly partitionBytes: number[];
  readonly cutSamples: CutSample[] = [];
  readonly #newPath: () => string;
  readonly #buffer = allocate(BLOCK_BYTES + MAX_BLOCK_BYTES);
  #top = this.#buffer;
  #run!: Run;
  #blockBytes = 0;
  #sampleBytes = 0;
  #cutSampleBytes = 0;

  constructor(partitions: number, newPath: () => string) {
    this.partitionBytes = Array.from({ length: partitions }, () => 0);
    this.#newPath = newPath;
  }

  /** `expectedBytes` need only be about right. It sets how finely the run can be cut. */
  write(expectedBytes: number, pairsOf: (partition: number) => Pairs | undefined): void {
    const partitions = this.partitionBytes.length;
    this.#run = { path: this.#newPath(), bytes: 0, partitions, largestBlock: 0 };
    this.#cutSampleBytes = Math.min(CUT_SAMPLE_BYTES, expectedBytes / LEAST_CUT_SAMPLES);
    this.#blockBytes = clamp(Math.floor(this.#cutSampleBytes / 2), MIN_BLOCK_BYTES, MAX_BLOCK_BYTES);
    this.#sampleBytes = expectedBytes / MAX_SAMPLES;
    const directory = Buffer.alloc(partitions * DIRECTORY_ENTRY_BYTES);
    for (let partition = 0, at = 0; partition < partitions; partition++, at += DIRECTORY_ENTRY_BYTES) {
      const start = this.#offset;
      const pairs = pairsOf(partition);
      const samples = Buffer.concat(pairs ? this.#writeBlocks(pairs, partition) : []);
      const samplesStart = this.#offset;
      this.partitionBytes[partition] += samplesStart - start;
      if (samples.length > 0) this.#writeFramed(samples, crc32(samples));
      directory.writeDoubleLE(start, at + DIRECTORY_AT.blocks);
      directory.writeDoubleLE(samplesStart, at + DIRECTORY_AT.samples);
      directory.writeDoubleLE(this.#offset, at + DIRECTORY_AT.end);
      directory.writeDoubleLE(crc32(directory.subarray(at, at + DIRECTORY_AT.crc)), at + DIRECTORY_AT.crc);
    }
    this.#append(directory);
    this.#flush();
    this.runs.push(this.#run);
  }

  get #offset(): number {
    return this.#run.bytes + this.#top - this.#buffer;
  }

  /** Returns the partition's samples. */
  #writeBlocks(pairs: Pairs, partition: number): Buffer[] {
    const samples: Buffer[] = [];
    let sampledAt = this.#offset;
    // Runs of like data would all offer the same cuts if each began to count at its start.
    let cutSampledAt = this.#offset - Math.random() * this.#cutSampleBytes;
    let block = this.#top;
    this.#top += FRAME_BYTES;
    for (let count = pairs.next(); count > 0; count = pairs.next()) {
      for (let row = 0; ;) {
        row = kernel.packPairs(this.#top, block + this.#blockBytes, pairs.keys, pairs.values, pairs.shared, row, count);
        this.#top = outcome.packedEnd;
        if (row === count) break;
        if (this.#top === block + FRAME_BYTES) {
          this.#top = block;
          this.#writeLargePair(pairs, row++);
        } else this.#endBlock(block);

        const offset = this.#offset;
        const key = row < count && offset - sampledAt >= this.#sampleBytes ? separator(pairs, row) : undefined;
        if (key) {
          samples.push(encodeSample((sampledAt = offset), key));
          if (offset - cutSampledAt >= this.#cutSampleBytes) {
            this.cutSamples.push({ partition, key: key.toString("latin1"), bytes: offset - cutSampledAt });
            cutSampledAt = offset;
          }
        }
        block = this.#top;
        this.#top += FRAME_BYTES;
      }
    }
    if (this.#top === block + FRAME_BYTES) this.#top = block;
    else this.#endBlock(block);
    return samples;
  }

  #endBlock(block: Address): void {
    const length = this.#top - block - FRAME_BYTES;
    view.setUint32(block, length, true);
    view.setInt32(block + CHECKSUM_AT, kernel.checksum(block + FRAME_BYTES, length), true);
    if (this.#top - this.#buffer >= BLOCK_BYTES) this.#flush();
  }

  /** A pair that no block has room for gets one of its own size. */
  #writeLargePair({ keys, values, shared }: Pairs, row: number): void {
    const size = LONG_HEADER_BYTES + cellLength(keys, row) + cellLength(values, row);
    const start = kernel.borrowScratch(size);
    kernel.packPairs(start, start + size, keys, values, shared, row, row + 1);
    this.#run.largestBlock = Math.max(this.#run.largestBlock, size);
    this.#writeFramed(bytes.subarray(start, outcome.packedEnd), kernel.checksum(start, outcome.packedEnd - start));
  }

  #writeFramed(content: Buffer, checksum: number): void {
    view.setUint32(this.#top, content.length, true);
    view.setUint32(this.#top + CHECKSUM_AT, checksum, true);
    this.#top += FRAME_BYTES;
    this.#append(content);
  }

  #append(content: Buffer): void {
    if (this.#top + content.length < this.#buffer + BLOCK_BYTES) this.#top += content.copy(bytes, this.#top);
    else {
      this.#flush();
      this.#store(content);
    }
  }

  #flush(): void {
    this.#store(bytes.subarray(this.#buffer, this.#top));
    this.#top = this.#buffer;
  }

  #store(content: Buffer): void {
    appendToScratch(this.#run.path, content);
    this.#run.bytes += content.length;
  }
}

/** Enough of a key to set it apart from the one before, if that is possible and short. */
function separator(pairs: Pairs, row: number): Buffer | undefined {
  const length = Math.min(cellLength(pairs.keys, row), pairs.sharedBytes(row) + SHARED_ROUNDING);
  if (pairs.repeatsKey(row) || length > MAX_SAMPLE_KEY_BYTES) return undefined;
  return bytes.subarray(cellStart(pairs.keys, row), cellStart(pairs.keys, row) + length);
}

function encodeSample(offset: number, key: Buffer): Buffer {
  const sample = Buffer.allocUnsafe(SAMPLE_KEY_AT + key.length);
  sample.writeDoubleLE(offset);
  sample.writeUint16LE(key.length, SAMPLE_LENGTH_AT);
  sample.set(key, SAMPLE_KEY_AT);
  return sample;
}
