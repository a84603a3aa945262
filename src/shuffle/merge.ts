import type { Heartbeat } from "../core/heartbeat.ts";
import { clamp, MIB } from "../core/units.ts";
import { cellLength, cellStart } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, BATCH_ROWS, BLOCK_BYTES, clearScratch, freeBytes } from "../kernels/memory.ts";
import { Pairs } from "./pairs.ts";
import { RunReader } from "./run-reader.ts";
import { type KeyRange, mergeBytes, type Run } from "./run.ts";

/** Larger buffers mean fewer reads, but all of them together should stay near the cache. */
const BUFFER_BYTES = 4 * MIB;

type Bound = [Address, number] | undefined;

/** The pairs of several runs in key order, and those of one key in the order of the runs. One can be open at a time. */
export class MergedPairs extends Pairs {
  readonly #readers: RunReader[];
  readonly #heartbeat: Heartbeat;
  #from: Bound;
  #to: Bound;
  #ended = true;

  constructor(runs: readonly Run[], heartbeat: Heartbeat) {
    super();
    const share = clamp(Math.floor(Math.min(BUFFER_BYTES, freeBytes() / 8) / runs.length), 0, BLOCK_BYTES);
    this.#readers = runs.map((run) => new RunReader(run, Math.max(share, mergeBytes(run) - 256)));
    this.#heartbeat = heartbeat;
  }

  open(range: KeyRange): this {
    const bound = (key?: string) => (key === undefined ? key : allocateBytes(Buffer.from(key, "latin1")));
    this.#from = bound(range.from);
    this.#to = bound(range.to);
    this.#ended = this.#readers.length === 0;
    this.#readers.forEach((reader, run) => {
      reader.seek(range);
      this.#feed(run);
    });
    if (!this.#ended) kernel.startMerge(this.#readers.length);
    return this;
  }

  #feed(run: number): void {
    const [start, end] = this.#readers[run].nextBlock();
    kernel.feedRun(run, start, end);
    this.#heartbeat.advance(end - start);
  }

  next(): number {
    clearScratch();
    while (!this.#ended) {
      const hungry = kernel.hungryRun();
      if (hungry >= 0) this.#feed(hungry);
      const merged = kernel.mergePairs(this.keys, this.values, this.shared, BATCH_ROWS);
      const last = this.#to ? this.#countBelow(this.#to, merged) : merged;
      const first = this.#from ? this.#countBelow(this.#from, last) : 0;
      this.#ended = merged === 0 || last < merged;
      if (first === last) continue;
      this.#from = undefined;
      if (first > 0) {
        for (const [array, width] of [
          [this.keys, 8],
          [this.values, 8],
          [this.shared, 4],
        ]) {
          bytes.copyWithin(array, array + first * width, array + last * width);
        }
      }
      return last - first;
    }
    return 0;
  }

  /** Nearly every batch is on one side of a bound, so the search begins with its last key. */
  #countBelow([key, length]: [Address, number], count: number): number {
    while (
      count > 0 &&
      kernel.compare(cellStart(this.keys, count - 1), cellLength(this.keys, count - 1), key, length) >= 0
    )
      count--;
    return count;
  }
}
