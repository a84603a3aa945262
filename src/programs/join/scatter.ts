// Collects a join's entries in partitions, and spills them as runs. A pair has a whole chunk of entries as its value,
// and an empty key. So they need no sort, and a merge leaves them in the order in which they came.
import { ShortOfRoom } from "../../core/limits.ts";
import { MIB } from "../../core/units.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import { OUTPUT_BYTES } from "../../engine/task/task-context.ts";
import { setCell } from "../../kernels/columns.ts";
import {
  type Address,
  Chunk,
  ChunkList,
  type Column,
  type Pointer,
  Scatter as State,
  Span,
} from "../../kernels/exports.ts";
import { bytes, kernel, MAX_TABLE_BYTES } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS, freeBytes } from "../../kernels/memory.ts";
import { readField, writeStruct } from "../../kernels/structs.ts";
import { MAX_ROW_BYTES } from "../../query/lookup/table-reader.ts";
import { Pairs } from "../../shuffle/pairs.ts";

/** More would make fewer runs, but would not stay in cache. */
const MOST_BYTES = Math.min(32 * MIB, MAX_TABLE_BYTES);

class ChunkPairs extends Pairs {
  #chunk: Address = 0;

  constructor() {
    super();
    kernel.clearBytes(this.keys, BATCH_ROWS * Span.size);
  }

  open(first: Address): this {
    this.#chunk = first;
    return this;
  }

  next(): number {
    let count = 0;
    for (; this.#chunk !== 0 && count < BATCH_ROWS; this.#chunk = readField(Chunk, this.#chunk, "next")) {
      const start = this.#chunk + Chunk.size;
      setCell(this.values, count++, start, readField(Chunk, this.#chunk, "top") - start);
    }
    return count;
  }
}

/** It takes the memory that is left, so it is the last thing that a mapper makes. */
export class Scatter {
  readonly #context: MapContext;
  readonly #pairs = new ChunkPairs();
  readonly #state: Pointer<"Scatter"> = allocate(State.size);
  readonly #lists: Address;
  readonly #start: Address;
  readonly #end: Address;

  constructor(context: MapContext) {
    this.#context = context;
    this.#lists = allocate(context.partitions * ChunkList.size);
    const size = Math.min(freeBytes() - OUTPUT_BYTES, MOST_BYTES);
    this.#start = allocate(size);
    this.#end = this.#start + size;
    this.#clear();
  }

  #clear(): void {
    const { partitions } = this.#context;
    bytes.fill(0, this.#lists, this.#lists + partitions * ChunkList.size);
    writeStruct(State, this.#state, { top: this.#start, end: this.#end, lists: this.#lists, partitions });
  }

  get #isEmpty(): boolean {
    return readField(State, this.#state, "top") === this.#start;
  }

  /** A key that is longer than any row of a table can't match, and is left out. */
  add(keys: Column, values: Column, count: number): void {
    for (let row = 0; row < count;) {
      row = kernel.scatterEntries(this.#state, keys, values, row, count, MAX_ROW_BYTES);
      if (row === count) return;
      if (this.#isEmpty) throw new ShortOfRoom("a row of the lookup table");
      this.flush();
    }
  }

  flush(): void {
    if (this.#isEmpty) return;
    // No partition is ever cut, and a run that is taken for endless has no samples.
    this.#context.runWriter.write(Infinity, (partition) =>
      this.#pairs.open(readField(ChunkList, this.#lists + partition * ChunkList.size, "first")),
    );
    this.#clear();
  }
}
