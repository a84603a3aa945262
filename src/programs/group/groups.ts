// Finds the states of each row's group in a map task's table.
import { joiner, type Piece } from "../../kernels/columns.ts";
import { type Address, type Column, RECENT_KEYS_BYTES } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, WORD_BYTES } from "../../kernels/memory.ts";
import type { Table } from "../../shuffle/table.ts";

/** The cache of recent keys is judged on so many rows. Once it has missed more than its share of them, it rests. */
const TRIAL_ROWS = 32 * BATCH_ROWS;
const MOST_MISSED_SHARE = 0.1;
const RESTING_ROWS = 64 * TRIAL_ROWS;

/** Where there are few groups, a cache of recent keys answers for most rows, and the table sees only the others. */
export class Groups {
  readonly table: Table;
  readonly #stateBytes: number;
  readonly #join: (count: number) => Column;
  /** The batch's keys, once they are joined. */
  #keys: Column = 0;
  #count = 0;

  readonly #cache = allocate(RECENT_KEYS_BYTES);
  /** A key of one field is cached as its cell, which spares joining it. */
  readonly #onlyField: Column | undefined;
  readonly #states = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #missedRows = allocate(WORD_BYTES * BATCH_ROWS);
  readonly #missedCells = allocateColumn();
  readonly #joinMissed: (count: number) => Column;
  /** The table's `flushes` when the cache was cleared. */
  #cachedAt = -1;
  #trial = { rows: 0, missed: 0 };
  /** A small input is not worth clearing the cache for. */
  #restingRows = TRIAL_ROWS;

  /** `createTable` is called last, since a table takes all memory that is left. */
  constructor(pieces: readonly Piece[], stateBytes: number, createTable: () => Table) {
    this.#stateBytes = stateBytes;
    this.#join = joiner(pieces);
    this.#onlyField = pieces.length === 1 ? pieces[0].column : undefined;
    this.#joinMissed = joiner([{ ...(this.#onlyField ? pieces[0] : {}), column: this.#missedCells }]);
    this.table = createTable();
  }

  startBatch(count: number): void {
    this.#count = count;
    this.#keys = 0;
  }

  /** Each row's key, as the table has it. */
  get keys(): Column {
    return (this.#keys ||= this.#join(this.#count));
  }

  /** Returns the address of each row's states. They last until more is put into the table. */
  find(): Address {
    if (this.#restingRows > 0) this.#restingRows -= this.#count;
    else if (this.#findRecent()) return this.#states;
    this.table.put(this.keys, 0, this.#count, this.#stateBytes);
    return this.table.states;
  }

  /** False if the table was emptied meanwhile. */
  #findRecent(): boolean {
    const { table } = this;
    if (this.#cachedAt !== table.flushes) kernel.clearBytes(this.#cache, RECENT_KEYS_BYTES);
    this.#cachedAt = table.flushes;
    const cells = this.#onlyField ?? this.keys;
    const missed = kernel.findRecentKeys(this.#cache, cells, this.#count, this.#states, this.#missedRows);
    kernel.gatherCells(this.#missedCells, cells, this.#missedRows, missed);
    table.put(this.#joinMissed(missed), 0, missed, this.#stateBytes);
    kernel.noteRecentKeys(this.#cache, cells, this.#missedRows, missed, table.states, this.#states);
    this.#judge(missed);
    return this.#cachedAt === table.flushes;
  }

  #judge(missed: number): void {
    const trial = this.#trial;
    trial.missed += missed;
    trial.rows += this.#count;
    const hasFailed = trial.missed > MOST_MISSED_SHARE * TRIAL_ROWS;
    if (hasFailed) this.#restingRows = RESTING_ROWS;
    if (hasFailed || trial.rows >= TRIAL_ROWS) trial.rows = trial.missed = 0;
  }
}
