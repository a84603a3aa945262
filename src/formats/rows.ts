import { MAX_REJECT_BYTES } from "../core/limits.ts";
import { cellBytes, cellLength, cellStart, copyColumn } from "../kernels/columns.ts";
import { type Address, BAD, type Column, DROP, RECORDS, UNWANTED, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import type { SoughtArray } from "./array-watch.ts";
import type { DecimalMark } from "./decimal-mark.ts";
import { FORMATS } from "./registry.ts";
import type { ReadSpec } from "./spec.ts";
import { TimeZone } from "./time-zone.ts";
import { Top } from "./top.ts";

export { BAD, DROP, RECORDS, UNWANTED };

export interface BadRow {
  /** Where the record begins in kernel memory. */
  start: Address;
  /** Which of the rows that --unnest has made of the record it is. */
  element: number;
  reason: string;
  text: string;
}

export function judge(row: number, verdict: number): void {
  bytes[VERDICTS + row] = verdict;
}

/** Keeps every row from `first` on. */
export function clearVerdicts(first = 0): void {
  kernel.clearBytes(VERDICTS + first, BATCH_ROWS - first);
}

/** Whether a kernel, run on one cell outside of any batch, finds nothing bad in it. */
export function acceptsCell(read: () => void): boolean {
  clearVerdicts();
  read();
  const isSound = Boolean(kernel.allKept(1));
  clearVerdicts();
  return isSound;
}

/**
 * A batch of records and their fields, as columns of spans in kernel memory. A scanner or an operator gives
 * verdicts, and `settle` then takes the rows out that may not go on. All is valid until the next batch is read.
 */
export class Rows {
  count = 0;
  /** Goes up by one with each batch, and is never 0. */
  batch = 1;
  /** The columns of the fields, by name. */
  readonly fields = new Map<string, Column>();
  /**
   * The fields that operators have made so far, each with its decimal mark unless that is the input's. A parser looks
   * here when it is created, since a later operator may replace the field that it reads.
   */
  readonly madeFields = new Map<string, undefined | DecimalMark>();
  /** The name of the input, and the position in it that address 0 would have. */
  file = "";
  origin = 0;
  /** False if it is sure that no record of this batch has a terminal's colour codes. */
  mayHaveCodes = true;
  /** True if it is sure that the records of this batch are all ASCII. */
  areAscii = false;
  /** The bad records of this batch so far. */
  bad: BadRow[] = [];
  /** Doubts about this batch that the user should hear of. */
  readonly notices: string[] = [];
  /** For all batches so far. See `tally`. */
  readonly tallies = new Map<string, number>();
  readonly soughtArrays = new Map<string, SoughtArray>();
  /** What is decided about the input of these rows. */
  readonly top = new Top(this.notices);
  /**
   * After `keepPlaces`: where each row's record begins in the input block, wherever RECORDS points by then. With
   * --unnest, a cell's length is the number of the row among those of its record.
   */
  readonly places = allocateColumn();
  /** What a message shows of a row. */
  quoted = RECORDS;
  /** Every column that must stay in step with the records. */
  readonly #columns = new Set([RECORDS]);

  #starts = RECORDS;
  #spec!: ReadSpec;
  #zone!: TimeZone;

  constructor(spec: ReadSpec) {
    this.spec = spec;
  }

  /** How the input of these rows is read. */
  get spec(): ReadSpec {
    return this.#spec;
  }

  set spec(spec: ReadSpec) {
    if (!this.#spec || spec.tz !== this.#spec.tz) this.#zone = new TimeZone(spec.tz);
    this.#spec = spec;
  }

  /** The zone of stamps that name none, and of buckets. */
  get zone(): TimeZone {
    return this.#zone;
  }

  /**
   * Counts something for a notice at the end of the job. The sentence has the thing in braces, in the singular:
   * "left out {comment line}" becomes "left out 3 comment lines".
   */
  tally(sentence: string, count = 1): void {
    if (count > 0) this.tallies.set(sentence, (this.tallies.get(sentence) ?? 0) + count);
  }

  /** Returns a function that takes back whatever is counted or reported from now on. */
  savedReports(): () => void {
    const [tallies, notices, bad] = [[...this.tallies], this.notices.length, this.bad.length];
    return () => {
      this.tallies.clear();
      for (const [sentence, count] of tallies) this.tallies.set(sentence, count);
      this.notices.length = notices;
      this.bad.length = bad;
    };
  }

  /** Returns a test of whether the field's cells are values of a JSON record, which shows which are numbers. */
  jsonTest(field: string): () => boolean {
    const isMade = this.madeFields.has(field);
    return () => !isMade && FORMATS[this.#spec.format].hasJsonValues === true;
  }

  /** Returns the field's column, which is made if it is new. */
  field(name: string): Column {
    return this.fields.get(name) ?? this.setField(name, allocateColumn());
  }

  setField(name: string, column: Column): Column {
    this.fields.set(name, column);
    return this.track(column);
  }

  track(column: Column): Column {
    this.#columns.add(column);
    return column;
  }

  untrack(column: Column): void {
    this.#columns.delete(column);
  }

  /** Comes before the batch's records are rewritten or repeated. */
  keepPlaces(): void {
    if (this.#starts === RECORDS) copyColumn(this.places, RECORDS, this.count);
    this.#starts = this.track(this.places);
  }

  /** Comes before each batch of records. */
  forgetPlaces(): void {
    this.#starts = this.quoted = RECORDS;
    this.untrack(this.places);
  }

  /** The column that `startOf` and `elementOf` read. */
  get starts(): Column {
    return this.#starts;
  }

  /** Where the row's record begins in the input block. */
  startOf(row: number): Address {
    return cellStart(this.#starts, row);
  }

  /** Tells apart the rows of one record, and orders them. */
  elementOf(row: number): number {
    return this.#starts === RECORDS ? 0 : cellLength(this.places, row);
  }

  offsetOf(row: number): number {
    return this.origin + this.startOf(row);
  }

  /** Reports a bad record, and leaves the row where it is. */
  reject(row: number, reason: string): void {
    const [start, element, last] = [this.startOf(row), this.elementOf(row), this.bad.at(-1)];
    if (last?.start === start && last.element === element) return;
    const text = cellBytes(this.quoted, row).toString("utf8", 0, MAX_REJECT_BYTES);
    this.bad.push({ start, element, reason, text });
  }

  /** Reports the rows that were judged bad, and removes them and the dropped ones. Returns whether there were any. */
  settle(reason?: (row: number, verdict: number) => string): boolean {
    const count = this.count;
    if (kernel.allKept(count)) return false;
    for (let row = 0; reason && row < count; row++) {
      if (bytes[VERDICTS + row] >= BAD) this.reject(row, reason(row, bytes[VERDICTS + row]));
    }
    for (const column of this.#columns) this.count = kernel.compactColumn(column, count);
    clearVerdicts();
    return true;
  }
}
