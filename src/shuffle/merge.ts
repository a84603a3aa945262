import { dropGarbageOf } from "../core/garbage.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import { clamp, MIB } from "../core/units.ts";
import { cellLength, cellStart } from "../kernels/columns.ts";
import { type Address, NO_RUN, Span } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, BATCH_ROWS, BLOCK_BYTES, clearScratch, freeBytes, WORD_BYTES } from "../kernels/memory.ts";
import { outcome } from "../kernels/structs.ts";
import { Pairs } from "./pairs.ts";
import { RunReader } from "./run-reader.ts";
import { ALLOCATION_OVERHEAD_BYTES, type KeyRange, mergeBytes, type Run } from "./run.ts";

/** Larger buffers mean fewer reads, but all of them together should stay near the cache. */
const BUFFER_BYTES = 4 * MIB;
/** The buffers take no more of the free memory than this, since the reducer needs the rest. */
const BUFFER_SHARE = 1 / 8;

type Bound = [Address, number] | undefined;

/** The pairs of several runs in key order, and those of one key in the order of the runs. One can be open at a time. */
export class MergedPairs extends Pairs {
  readonly #readers: RunReader[];
  readonly #heartbeat: Heartbeat;
  /** Of each run's current block. A long pair has a block to itself. */
  readonly #blockBytes: number[] = [];
  #from: Bound;
  #to: Bound;
  #ended = true;
  /** The run whose block the last batch used up. The block is replaced only once that batch is done with. */
  #runToFeed: number = NO_RUN;

  constructor(runs: readonly Run[], heartbeat: Heartbeat) {
    super();
    const share = clamp(Math.floor(Math.min(BUFFER_BYTES, freeBytes() * BUFFER_SHARE) / runs.length), 0, BLOCK_BYTES);
    this.#readers = runs.map((run) => new RunReader(run, Math.max(share, mergeBytes(run) - ALLOCATION_OVERHEAD_BYTES)));
    this.#heartbeat = heartbeat;
  }

  open(range: KeyRange): this {
    const bound = (key?: string) => (key === undefined ? key : allocateBytes(Buffer.from(key, "latin1")));
    this.#from = bound(range.from);
    this.#to = bound(range.to);
    this.#ended = this.#readers.length === 0;
    this.#runToFeed = NO_RUN;
    this.#readers.forEach((reader, run) => {
      reader.seek(range);
      this.#feed(run);
    });
    if (!this.#ended) kernel.startMerge(this.#readers.length);
    return this;
  }

  #feed(run: number): void {
    dropGarbageOf(this.#blockBytes[run] ?? 0);
    const [start, end] = this.#readers[run].nextBlock();
    this.#blockBytes[run] = end - start;
    kernel.feedRun(run, start, end);
    this.#heartbeat.advance(end - start);
  }

  next(): number {
    clearScratch();
    while (!this.#ended) {
      if (this.#runToFeed !== NO_RUN) this.#feed(this.#runToFeed);
      const merged = kernel.mergePairs(this.keys, this.values, this.shared, BATCH_ROWS);
      this.#runToFeed = outcome.runToFeed;
      const last = this.#to ? this.#countBelow(this.#to, merged) : merged;
      const first = this.#from ? this.#countBelow(this.#from, last) : 0;
      this.#ended = merged === 0 || last < merged;
      if (first === last) continue;
      this.#from = undefined;
      if (first > 0) {
        for (const [array, width] of [
          [this.keys, Span.size],
          [this.values, Span.size],
          [this.shared, WORD_BYTES],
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
