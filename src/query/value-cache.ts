// Runs JavaScript once for each distinct value. Paths, agents and loggers repeat, and finding an earlier result in a
// table is many times quicker than making a string and working it out again.
import { MIB } from "../core/units.ts";
import { joiner } from "../kernels/columns.ts";
import { type Column, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, freeBytes, WORD_BYTES } from "../kernels/memory.ts";
import { Table } from "../shuffle/table.ts";

/** Fills the output columns from the input columns, row by row. The same inputs must give the same outputs. */
export type Computation = (inputs: readonly Column[], outputs: readonly Column[], count: number) => void;

const MEMORY_SHARE = 1 / 32;
const MOST_BYTES = 24 * MIB;
/** With less, one batch might not fit. */
const LEAST_BYTES = MIB / 2;
/** After so many rows the cache is judged. If most were new, it rests for a multiple of that. */
const TRIAL_ROWS = 65_536;
const MOSTLY_NEW = 0.8;
const RESTING_ROWS = 16 * TRIAL_ROWS;

/** Returns a function that fills `outputs` for a batch. The cells are valid until it is called again. */
export function cached(inputs: Column[], outputs: Column[], compute: Computation): (count: number) => void {
  const size = Math.floor(Math.min(freeBytes() * MEMORY_SHARE, MOST_BYTES));
  if (size < LEAST_BYTES || inputs.length === 0) return (count) => compute(inputs, outputs, count);
  const cache = new ValueCache(inputs, outputs, compute, size);
  return (count) => cache.fill(count);
}

/** A key is a row's inputs, and its state is a span for each output. The spans point into a store of results. */
class ValueCache {
  readonly #inputs: Column[];
  readonly #outputs: Column[];
  readonly #compute: Computation;
  readonly #joinKeys: (count: number) => Column;
  readonly #table: Table;
  readonly #newRows = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #newInputs: Column[];
  readonly #newOutputs: Column[];
  readonly #size: number;
  readonly #store: number;
  #storedBytes = 0;
  /** Counts up to the end of a trial. It is negative while the cache rests. */
  #trialRows = 0;
  #trialMisses = 0;

  constructor(inputs: Column[], outputs: Column[], compute: Computation, size: number) {
    this.#inputs = inputs;
    this.#outputs = outputs;
    this.#compute = compute;
    this.#joinKeys = joiner(inputs.map((column) => ({ column, delimited: inputs.length > 1 })));
    this.#newInputs = inputs.map(allocateColumn);
    this.#newOutputs = outputs.map(allocateColumn);
    this.#size = size;
    this.#store = allocate(size);
    this.#table = new Table({ bytes: size, partitions: 1, rule: "hash", drain: () => (this.#storedBytes = 0) });
  }

  /** Escapes can double a key. Half of the table is left for its states and its index. */
  #hasRoomFor(count: number): boolean {
    let batchBytes = count * Span.size * (this.#inputs.length + this.#outputs.length);
    for (const column of this.#inputs) batchBytes += 2 * kernel.totalLength(column, count);
    return batchBytes < this.#size / 2;
  }

  fill(count: number): void {
    const isResting = this.#trialRows < 0;
    this.#trialRows += count;
    if (isResting || !this.#hasRoomFor(count)) return this.#compute(this.#inputs, this.#outputs, count);
    if (this.#storedBytes > this.#size) this.#table.flush();
    const { states } = this.#table;
    this.#table.put(this.#joinKeys(count), 0, count, Span.size * this.#outputs.length);
    const misses = kernel.listNewStates(states, count, this.#newRows);
    if (misses > 0) this.#computeNew(misses);
    this.#outputs.forEach((column, index) => kernel.loadSpans(column, states, count, Span.size * index));

    this.#trialMisses += misses;
    if (this.#trialRows < TRIAL_ROWS) return;
    this.#trialRows = this.#trialMisses > MOSTLY_NEW * this.#trialRows ? -RESTING_ROWS : 0;
    this.#trialMisses = 0;
  }

  /** What the store has no room for stays where it is. That lasts for this batch, after which the cache is emptied. */
  #computeNew(count: number): void {
    const rows = this.#newRows;
    const { states } = this.#table;
    this.#inputs.forEach((column, index) => kernel.gatherCells(this.#newInputs[index], column, rows, count));
    this.#compute(this.#newInputs, this.#newOutputs, count);
    this.#newOutputs.forEach((column, index) => {
      const offset = Span.size * index;
      this.#storedBytes = kernel.storeSpans(
        column,
        count,
        states,
        rows,
        offset,
        this.#store,
        this.#storedBytes,
        this.#size,
      );
    });
  }
}
