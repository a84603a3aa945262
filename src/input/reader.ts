// Reads the records of splits into batches, such that none is lost or repeated at any split size.
import { isUtf8 } from "node:buffer";
import { dropGarbageOf } from "../core/garbage.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import type { Counters } from "../core/stats.ts";
import { KIB } from "../core/units.ts";
import type { Framed } from "../formats/framing.ts";
import { SEARCHED_BLOCK_BYTES } from "../formats/grep.ts";
import { FORMATS } from "../formats/registry.ts";
import { BAD, type BadRow, clearVerdicts, judge, RECORDS, Rows } from "../formats/rows.ts";
import { clearColumns, type Header, type Scanner, type Wanted } from "../formats/scanner.ts";
import { FILE_FIELD, type InputFormats, type ReadSpec, RECORD_FIELD, specOfInput } from "../formats/spec.ts";
import { cellBytes, cellEnd, cellLength, cellStart, fillColumn } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, BLOCK_BYTES, clearScratch, RECORD_ROOM } from "../kernels/memory.ts";
import { createFormatReaders, type FormatReader } from "./format-reader.ts";
import { isAtNul } from "./holes.ts";
import type { Input, Split } from "./input.ts";
import { endsWithLines, LastLine } from "./last-line.ts";
import { endlessReason, passLongRecord, tooLong } from "./long-records.ts";
import { OpenInput, type ReaderParts } from "./open-input.ts";
import type { ReadLog } from "./read-log.ts";
import { TopCopy } from "./top-copy.ts";
import { Window } from "./window.ts";

const MAX_NAME_BYTES = 32 * KIB;
const FAULT_EXCERPT_BYTES = KIB;

/** `line` counts from the input's top, or if `relative` from the first record that was read. */
export interface BadRecord {
  reason: string;
  text: string;
  line: number;
  relative: boolean;
  /** Nothing after it can be read, so it fails the job even if bad records are left out. */
  isFatal?: boolean;
}

export interface ReaderOptions {
  formats: InputFormats;
  wanted: Wanted;
  /** Fields that get a column too, although the job takes whole records and has not named them. */
  alsoScanned?: readonly string[];
  /** What must be UTF-8: the named fields, whole records, or nothing. */
  text: "fields" | "records" | "none";
  maxRecordBytes: number;
  counters: Counters;
  heartbeat: Heartbeat;
  /** Bad records are left out, so it is worth counting lines all along. */
  tolerant: boolean;
  /** Lines are wanted even if no record is bad. */
  countsLines?: boolean;
  /** Only if the result may be cached. */
  log?: ReadLog;
  /** Called in input order. */
  onBad(bad: BadRecord): void;
  /** Called for a live file's half-written last line, which is left out. Without it, no file counts as live. */
  onUnfinished?(line: BadRecord): void;
  /** Called with an input's header, and with any later remark on that input. */
  onHeader?(header: Pick<Header, "row" | "notice">, input: Input): void;
}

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
  /** Set while the batch is a last line without a line end. */
  #lastLine: LastLine | undefined;
  /** Where the batch that `next` returned ends, and how many lines it has if that is known. */
  #batchEnd: Address | undefined;
  #batchLines: number | undefined;
  /** The length of its first record. The window grows only for that one, so no other is much longer. */
  #longestBytes = 0;
  #lastRow: Pick<BadRow, "start" | "element"> | undefined;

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
        this.#takeBatch(framed, last - window.origin);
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
      this.#reportBad(unnester.lastStart);
      if (!unnester.next()) return false;
      rows.batch++;
      this.#options.heartbeat.beat();
    }
    this.#options.counters.mapInputRecords += rows.count;
    if (scanner.putOnOneLine && !takesWhole)
      for (const name of named) scanner.putOnOneLine(rows.field(name), rows.count);
    return rows.count > 0;
  }

  #takeBatch({ count, next, areLines, areAscii, areUncoloured, unmatched = 0 }: Framed, last: Address): void {
    const { rows, scanner } = this;
    const { counters, maxRecordBytes, text } = this.#options;
    const taken = this.#takenRows(count, last);
    if (taken < count) next = cellStart(RECORDS, (count = taken));
    this.#lastLine = this.#endsUnfinished(count)
      ? new LastLine(this.#open!.isLive, this.#format, this.#parts)
      : undefined;
    clearVerdicts(count);
    rows.count = count;
    rows.mayHaveCodes = !areUncoloured;
    rows.areAscii = areAscii === true;
    rows.batch++;
    rows.origin = this.#window.origin;
    this.#batchEnd = next;
    this.#longestBytes = count > 0 ? cellLength(RECORDS, 0) : 0;
    this.#batchLines = areLines ? count : undefined;

    const { start } = this.#window;
    const isSuspect = text !== "none" && !areAscii && !isUtf8(new Uint8Array(bytes.buffer, start, next - start));
    const reason = (row: number, verdict: number) => scanner.reason(verdict, row);
    scanner.sift?.(count);
    this.#format.grep?.judgeRows(rows, start, next, areAscii);
    if (scanner.frame || this.#format.grep) rows.settle(reason);
    if (next - start > maxRecordBytes)
      this.#rejectWhere((row) => cellLength(RECORDS, row) > maxRecordBytes, tooLong(maxRecordBytes, this.#format));
    if (isSuspect && (text === "records" || scanner.decodesRecords)) this.#rejectInvalidText([RECORD_FIELD]);
    const scanned = rows.count;
    if (scanner.putOnOneLine && this.#format.takesWhole) {
      rows.keepPlaces();
      scanner.putOnOneLine(RECORDS, scanned);
    }
    clearColumns(this.#format.lackedColumns, scanned);
    scanner.scan(scanned);
    rows.settle(reason);
    if (scanner.dropsUnmatched) counters.unmatchedRecords += unmatched + scanned - rows.count;
    if (isSuspect) this.#rejectInvalidText(this.#format.scanned);
    this.#lastLine?.check();
    this.#format.unnester?.take();
    counters.mapInputRecords += rows.bad.length;
  }

  /** A batch stops at the split's end and before a hole. A last line without a line end is a batch of its own. */
  #takenRows(count: number, last: Address): number {
    const { shortestHole } = this.#open!;
    count = Math.min(count, this.mostRows);
    if (count > 1 && this.#endsUnfinished(count)) count--;
    if (shortestHole > 0) count = kernel.rowsBeforeHole(count, shortestHole);
    while (count > 0 && cellStart(RECORDS, count - 1) > last) count--;
    return count;
  }

  #endsUnfinished(count: number): boolean {
    const window = this.#window;
    return count > 0 && window.lacksLineEnd && cellEnd(RECORDS, count - 1) === window.end && endsWithLines(this.spec);
  }

  #rejectWhere(isBad: (row: number) => boolean, reason: string): void {
    for (let row = 0; row < this.rows.count; row++) if (isBad(row)) judge(row, BAD);
    this.rows.settle(() => reason);
  }

  #rejectInvalidText(fields: readonly string[]): void {
    const columns = fields.map((field) => this.rows.field(field));
    const reason = "not valid UTF-8 (name the file's encoding with --encoding, such as gbk or windows-1252)";
    this.#rejectWhere((row) => columns.some((column) => !isUtf8(cellBytes(column, row))), reason);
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
    const end = this.#batchEnd;
    if (end === undefined || this.#format.unnester?.isBusy) return;
    this.#batchEnd = undefined;
    this.#reportBad(end);
    this.#lastLine?.end();
    dropGarbageOf(this.#longestBytes);
    this.#consume(end, this.#batchLines);
    if (this.rows.notices.length === 0) return;
    for (const notice of this.rows.notices.splice(0)) this.#options.onHeader?.({ notice }, this.input!);
  }

  /** Reports the bad rows of the records that begin at or before `last`. */
  #reportBad(last: Address): void {
    if (this.rows.bad.length === 0) return;
    const all = this.rows.bad.sort((a, b) => a.start - b.start || a.element - b.element);
    for (const { start, element, reason, text } of all.splice(0, all.findLastIndex((row) => row.start <= last) + 1)) {
      if (start === this.#lastRow?.start && element > this.#lastRow.element) continue;
      this.#batchLines = undefined;
      this.#consume(start);
      const bad = { reason, text, ...this.placeOf(start) };
      if (this.#lastLine) this.#lastLine.report(bad);
      else this.#options.onBad(bad);
    }
  }

  #consume(to: Address, knownLines?: number): void {
    const { counters, heartbeat } = this.#options;
    counters.inputBytes += to - this.#window.start;
    heartbeat.advance(to - this.#window.start);
    this.#window.consume(to, knownLines);
  }

  /** The job ends with this row, so no later element of its record is bad. */
  endWithRow(row: number): void {
    this.#lastRow = { start: this.rows.startOf(row), element: this.rows.elementOf(row) };
  }

  /** The line of a record of the batch. */
  placeOf(record: Address): { line: number; relative: boolean } {
    return this.#open!.placeOf(record);
  }
}
