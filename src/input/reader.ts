// Reads the records of splits into batches, such that none is lost or repeated at any split size.
import { KIB } from "../core/units.ts";
import type { Framed } from "../formats/framing.ts";
import { SEARCHED_BLOCK_BYTES } from "../formats/grep.ts";
import { FORMATS } from "../formats/registry.ts";
import { clearVerdicts, RECORDS, Rows } from "../formats/rows.ts";
import type { Scanner } from "../formats/scanner.ts";
import { FILE_FIELD, type ReadSpec, RECORD_FIELD, specOfInput } from "../formats/spec.ts";
import { fillColumn } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, BLOCK_BYTES, clearScratch, RECORD_ROOM } from "../kernels/memory.ts";
import { Batch } from "./batch.ts";
import { createFormatReaders, type FormatReader } from "./format-reader.ts";
import { isAtNul } from "./holes.ts";
import type { Input, Split } from "./input.ts";
import { endlessReason, passLongRecord } from "./long-records.ts";
import { OpenInput, type ReaderParts } from "./open-input.ts";
import type { ReadLog } from "./read-log.ts";
import type { ReaderOptions } from "./reader-options.ts";
import { TopCopy } from "./top-copy.ts";
import { Window } from "./window.ts";

const MAX_NAME_BYTES = 32 * KIB;
const FAULT_EXCERPT_BYTES = KIB;

export class RecordReader {
  readonly rows: Rows;
  /** The input that is open. */
  input: Input | undefined;
  /** For a job that adds so much to each record that a full batch would not fit in memory. */
  mostRows: number = BATCH_ROWS;
  readonly #options: ReaderOptions;
  readonly #window: Window;
  /** They are made at once, since a mapper's table takes all memory that is left. */
  readonly #formats = new Map<ReadSpec, FormatReader>();
  #format: FormatReader;
  readonly #fileName = allocate(MAX_NAME_BYTES);
  readonly #parts: ReaderParts;
  #open: OpenInput | undefined;
  /** The one that `next` returned, until it has ended. */
  #batch: Batch | undefined;

  constructor(options: ReaderOptions) {
    const { formats } = (this.#options = options);
    this.rows = new Rows(formats[0].spec);
    this.rows.setField(RECORD_FIELD, RECORDS);
    this.rows.field(FILE_FIELD);
    for (const format of createFormatReaders(this.rows, options)) this.#formats.set(format.spec, format);
    this.#format = this.#formats.get(formats[0].spec)!;
    this.#window = new Window(Math.min(options.maxRecordBytes, RECORD_ROOM));
    this.#parts = { options, rows: this.rows, window: this.#window, topCopy: new TopCopy() };
  }

  /** Whoever lets an input's name or index into a result must say so here. */
  get log(): ReadLog | undefined {
    return this.#options.log;
  }

  /** How the open input is read. */
  get spec(): ReadSpec {
    return this.#format.spec;
  }

  get scanner(): Scanner {
    return this.#format.scanner;
  }

  /** The wanted fields that the open input's format does not have. */
  get lacks(): readonly string[] {
    return [...this.#format.lacks.keys()];
  }

  /** Where the next record begins. */
  get position(): number {
    return this.#window.position;
  }

  /** The line breaks passed in the open input, if they are being counted. */
  get lines(): number {
    return this.#window.lines;
  }

  /**
   * Goes to the first record of a split. Unless `knownStart` says where that is, it is a guess, which the caller
   * must hold against where the split before really ended.
   */
  async open({ input, start }: Split, knownStart?: number): Promise<void> {
    await this.#open?.close();
    this.input = input;
    this.#format = this.#formats.get(specOfInput(this.#options.formats, input.index))!;
    this.rows.file = input.name;
    this.rows.spec = this.spec;
    fillColumn(this.rows.field(FILE_FIELD), this.#fileName, bytes.write(input.name, this.#fileName, MAX_NAME_BYTES));
    this.#window.blockBytes = this.#format.grep?.frame || this.#format.rareFramer ? SEARCHED_BLOCK_BYTES : BLOCK_BYTES;
    this.#open = new OpenInput(input, this.#format, this.#parts);
    await this.#open.goTo(start, knownStart);
  }

  /** Whether a failure may be due to nothing but a wrong guess, even in a format whose starts are sure. */
  get startsInHole(): boolean {
    return this.#open?.startsInHole ?? false;
  }

  async close(): Promise<void> {
    await this.#open?.close();
  }

  /** Fills `rows` with the next records that begin at or before `last`. False if there are none. */
  async next(last: number): Promise<boolean> {
    const window = this.#window;
    const open = this.#open!;
    if (this.#format.unnester?.isBusy && this.#deliver()) return true;
    for (this.endBatch(); window.position <= last; this.endBatch()) {
      if (open.shortestHole > 0 && isAtNul(window)) {
        if (await open.passHole(last)) break;
        last = Math.max(last, window.position);
      }
      clearScratch();
      this.rows.forgetPlaces();
      if (open.collectsTop) await open.settleDoubts();
      clearVerdicts();
      const { scanner, framer, grep } = this.#format;
      // It counts the lines that it passes over, so its batch can't be cut short.
      const rareFramer = this.mostRows < BATCH_ROWS ? undefined : this.#format.rareFramer;
      const framed =
        (grep?.frame ?? rareFramer)?.(window.start, window.end, window.atEnd, last - window.origin) ??
        (scanner.frame ?? framer)(window.start, window.end, window.atEnd, this.mostRows);
      if (framed.count > 0 || ((grep?.frame || framed.unmatched) && framed.next > window.start)) {
        this.#batch = new Batch(open, this.#format, this.#parts);
        this.#batch.take(framed, this.mostRows, last - window.origin);
        if (this.#deliver()) return true;
      } else if (framed.fault) {
        this.#refuseRest(framed.fault);
        break;
      } else if (window.atEnd || window.isPaused) break;
      else if (!window.isFull) await window.extend();
      else if (!(await this.#refuseLongRecord())) break;
    }
    return false;
  }

  /** Makes the rows of the batch ready for the job, with --unnest the next of them. False if there are none. */
  #deliver(): boolean {
    const { rows } = this;
    const { unnester, scanner, takesWhole, named } = this.#format;
    if (unnester) {
      this.#batch!.reportBad(unnester.lastStart);
      if (!unnester.next()) return false;
      rows.batch++;
      this.#options.heartbeat.beat();
    }
    this.#options.counters.mapInputRecords += rows.count;
    if (scanner.putOnOneLine && !takesWhole)
      for (const name of named) scanner.putOnOneLine(rows.field(name), rows.count);
    return rows.count > 0;
  }

  /** The window holds less than one record. Returns whether the reading can go on. */
  async #refuseLongRecord(): Promise<boolean> {
    if (FORMATS[this.spec.format].ignoresLines) {
      const reason = endlessReason(this.input!.name, this.#format, this.#options.maxRecordBytes);
      this.#refuseRest({ at: this.#window.start, reason });
      return false;
    }
    const place = this.placeOf(this.#window.start);
    const bad = await passLongRecord(this.#window, this.input!.name, this.#format, this.#options);
    this.#options.counters.mapInputRecords++;
    this.#options.onBad({ ...bad, ...place });
    return true;
  }

  /** Fails the job at a place in the window, past which no record can be found. */
  #refuseRest({ at, reason }: NonNullable<Framed["fault"]>): void {
    const text = bytes.toString("utf8", at, Math.min(this.#window.end, at + FAULT_EXCERPT_BYTES));
    this.#options.onBad({ reason, text, isFatal: true, ...this.placeOf(at) });
  }

  /** Reports the batch's bad records, and lets go of it. `next` does this by itself. */
  endBatch(): void {
    if (!this.#batch || this.#format.unnester?.isBusy) return;
    const batch = this.#batch;
    this.#batch = undefined;
    batch.end();
    if (this.rows.notices.length === 0) return;
    for (const notice of this.rows.notices.splice(0)) this.#options.onHeader?.({ notice }, this.input!);
  }

  /** The job ends with this row, so no later element of its record is bad. */
  endWithRow(row: number): void {
    this.#batch?.endWithRow(row);
  }

  /** The line of a record of the batch. */
  placeOf(record: Address): { line: number; relative: boolean } {
    return this.#open!.placeOf(record);
  }
}
