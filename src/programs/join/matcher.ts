// The reduce side of a join. A partition has rows of the table, and then probes in input order. The rows go into a
// hash table, so the matches come out in input order too, and are a run as they are.
//
// If the rows don't fit, the partition is read once for each share of them that does, and gives a run each time.
import { ShortOfRoom } from "../../core/limits.ts";
import { MIB } from "../../core/units.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import type { ReduceTask } from "../../engine/task/task.ts";
import { ELEMENT_BYTES, Matches, type Pointer, POSITION_BYTES } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, freeBytes } from "../../kernels/memory.ts";
import { allocateStruct, readField } from "../../kernels/structs.ts";
import type { JoinFindings } from "../../query/lookup/plan-join.ts";
import { RowIndex } from "../../query/lookup/row-index.ts";
import { heldBytesFor, type TableSize } from "../../query/lookup/table.ts";
import type { MergedPairs } from "../../shuffle/merge.ts";
import { Pairs } from "../../shuffle/pairs.ts";
import { RunWriter } from "../../shuffle/run-writer.ts";

/** A partition may have somewhat more rows than the average one. */
const SPARE_ROWS_SHARE = 0.05;
const SPARE_ROWS = 2 * BATCH_ROWS;

/** Room for the rows of a partition of about this size, or for as many as fit in the memory that is left. */
function roomFor({ rowCount, pairBytes }: TableSize): TableSize {
  const mostBytes = freeBytes() - MIB;
  let share = 1 + SPARE_ROWS_SHARE;
  const rowsOf = () => Math.ceil(rowCount * share) + SPARE_ROWS;
  while (heldBytesFor({ rowCount: rowsOf(), pairBytes: pairBytes * share }) > mostBytes) share *= 0.9;
  return { rowCount: rowsOf(), pairBytes: mostBytes - heldBytesFor({ rowCount: rowsOf(), pairBytes: 0 }) };
}

/** The matches of one pass over the partition. */
class MatchedPairs extends Pairs {
  readonly index: RowIndex;
  readonly state: Pointer<"Matches">;
  /** The batches of rows that this pass and those before it have held. */
  heldBatches = 0;
  /** Some rows are left for another pass. */
  hasOverflowed = false;
  readonly #chunks: Pairs;
  readonly #keys = allocateColumn();
  readonly #values = allocateColumn();
  readonly #latest = allocate(POSITION_BYTES + ELEMENT_BYTES);
  #chunkCount = 0;
  #batch = 0;
  #firstBatch = 0;

  constructor(chunks: Pairs, expected: TableSize) {
    super();
    const { keys: positions, values: rows, shared } = this;
    this.#chunks = chunks;
    this.state = allocateStruct(Matches, { positions, rows, shared, count: 0, longestRow: 0, taken: 0 });
    const room = roomFor(expected);
    this.index = new RowIndex(allocate(heldBytesFor(room)), room);
  }

  begin(): this {
    this.index.clear();
    this.hasOverflowed = false;
    this.#batch = 0;
    this.#firstBatch = this.heldBatches;
    // The run's first position must have nothing in common with the one before it.
    kernel.fillBytes(this.#latest, 0xff, POSITION_BYTES);
    return this;
  }

  #takeRows(count: number): void {
    if (this.#batch++ < this.#firstBatch) return;
    this.hasOverflowed ||= !this.index.add(this.#keys, this.#values, count);
    if (!this.hasOverflowed) this.heldBatches++;
    else if (this.heldBatches === this.#firstBatch) throw new ShortOfRoom("a row of the lookup table");
    else this.index.checkAbsent(this.#keys, count);
  }

  /** Fills `#keys` and `#values`, and returns the number of entries: 0 at the end. */
  #nextEntries(): number {
    for (;;) {
      const count = kernel.takeEntries(this.#chunks.values, this.#chunkCount, this.#keys, this.#values);
      if (count > 0 || (this.#chunkCount = this.#chunks.next()) === 0) return count;
    }
  }

  next(): number {
    for (let count; (count = this.#nextEntries()) > 0;) {
      if (kernel.isRow(this.#values, 0)) this.#takeRows(count);
      else {
        const found = this.index.find(this.#keys, count);
        const matches = kernel.listMatches(this.state, this.#keys, this.#values, found, count, this.#latest);
        if (matches > 0) return matches;
      }
    }
    return 0;
  }
}

/** `expected` is the size of the average partition's rows, and `bytes` that of all its entries. */
export function matchPartition(
  chunks: MergedPairs,
  context: TaskContext<ReduceTask>,
  expected: TableSize,
  bytes: number,
) {
  const writer = new RunWriter(1, context.newPath);
  const matches = new MatchedPairs(chunks, expected);
  writer.write(bytes, () => matches.begin());
  while (matches.hasOverflowed) {
    chunks.open(context.task.range);
    writer.write(bytes, () => matches.begin());
  }
  context.reducedRuns = writer.runs;
  context.findings = {
    longestRowBytes: readField(Matches, matches.state, "longestRow"),
    repeatedKey: matches.index.repeatedKey,
  } satisfies JoinFindings;
}
