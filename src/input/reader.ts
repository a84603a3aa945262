// Reads the records of splits into batches, such that none is lost or repeated at any split size.
import { isUtf8 } from "node:buffer";
import { LimitError } from "../core/errors.ts";
import type { Heartbeat } from "../core/heartbeat.ts";
import type { Counters } from "../core/stats.ts";
import { formatSize, KIB } from "../core/units.ts";
import { excerpt } from "../core/wording.ts";
import { createFramer, type Framed, type Framer } from "../formats/framing.ts";
import { GrepSearch } from "../formats/grep.ts";
import { BAD, type BadRow, clearVerdicts, judge, RECORDS, Rows } from "../formats/rows.ts";
import type { Header, Scanner, Wanted } from "../formats/scanner.ts";
import { createScanner } from "../formats/scanners.ts";
import {
  areIntermediate,
  FILE_FIELD,
  type InputFormats,
  isCommonField,
  type ReadSpec,
  RECORD_FIELD,
  specOfInput,
} from "../formats/spec.ts";
import type { Sieve } from "../formats/top.ts";
import { cellBytes, cellLength, cellStart, fillColumn } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, clearScratch, RECORD_ROOM } from "../kernels/memory.ts";
import type { Input, Split } from "./input.ts";
import { openSource, type Source } from "./source.ts";
import { TopCopy } from "./top-copy.ts";
import { Window } from "./window.ts";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const MAX_NAME_BYTES = 32 * KIB;
/** How much of an overlong record is kept while looking for its end, which may be a delimiter or a whole line. */
const OVERLAP_BYTES = 64 * KIB;
const EXCERPT_BYTES = KIB;

export interface ReaderOptions {
  formats: InputFormats;
  wanted: Wanted;
  /** What must be UTF-8: the named fields, whole records, or nothing. */
  text: "fields" | "records" | "none";
  maxRecordBytes: number;
  counters: Counters;
  heartbeat: Heartbeat;
  /** Bad records are left out, so it is worth counting lines all along. */
  tolerant: boolean;
  /** Called in input order. `line` counts from the input's top, or if `relative` from the first record that was read. */
  onBad(bad: { reason: string; text: string; line: number; relative: boolean }): void;
  /** Called with an input's header, and with any later remark on that input. */
  onHeader?(header: Pick<Header, "row" | "notice">, input: Input): void;
}

function firstLineHasQuote({ start, end }: Window): boolean {
  const text = bytes.subarray(start, end);
  const quote = text.indexOf('"');
  return quote >= 0 && !text.subarray(0, quote).includes("\n");
}

/** All that reads one format. */
interface FormatReader {
  spec: ReadSpec;
  scanner: Scanner;
  framer: Framer;
  grep: GrepSearch | undefined;
}

export class RecordReader {
  readonly rows: Rows;
  /** The input that is open. */
  input: Input | undefined;
  readonly #options: ReaderOptions;
  readonly #window: Window;
  /** They are made at once, since a mapper's table takes all memory that is left. */
  readonly #formats = new Map<ReadSpec, FormatReader>();
  #format: FormatReader;
  readonly #fileName = allocate(MAX_NAME_BYTES);
  readonly #topCopy = new TopCopy();
  #source: Source | undefined;
  #relative = false;
  /** Where the batch that `next` returned ends, and how many lines it has if that is known. */
  #batchEnd: Address | undefined;
  #batchLines: number | undefined;

  constructor(options: ReaderOptions) {
    const { wanted, formats } = (this.#options = options);
    const own = wanted === "all" ? wanted : [...new Set(wanted)].filter((name) => !isCommonField(name));
    this.rows = new Rows(formats[0].spec);
    this.rows.setField(RECORD_FIELD, RECORDS);
    this.rows.field(FILE_FIELD);
    for (const spec of new Set(formats.map((format) => format.spec))) {
      const scanner = createScanner(this.rows, own, spec);
      const grep = spec.greps && new GrepSearch(spec, scanner);
      this.#formats.set(spec, { spec, scanner, framer: createFramer(spec), grep });
    }
    this.#format = this.#formats.get(formats[0].spec)!;
    this.#window = new Window(Math.min(options.maxRecordBytes, RECORD_ROOM));
  }

  /** How the open input is read. */
  get spec(): ReadSpec {
    return this.#format.spec;
  }

  get scanner(): Scanner {
    return this.#format.scanner;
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
    const window = this.#window;
    await this.close();
    this.input = input;
    this.#format = this.#formats.get(specOfInput(this.#options.formats, input.index))!;
    this.rows.file = input.name;
    this.rows.spec = this.spec;
    fillColumn(this.rows.field(FILE_FIELD), this.#fileName, bytes.write(input.name, this.#fileName, MAX_NAME_BYTES));
    window.attach((this.#source = openSource(input, this.#options.heartbeat)));
    window.countsLines = this.#options.tolerant || input.access !== "file";
    this.#relative = start > 0 && window.countsLines;

    const { top } = this.rows;
    top.open({
      file: input.name,
      modifiedMs: input.modifiedMs,
      textsOf: (field, sieve) => this.#textsOfTop(field, sieve),
      isComplete: () => !this.#collectsTop,
    });
    const mayNeedTop = top.expected.length > 0;
    if (start < BYTE_ORDER_MARK.length || this.scanner.open || mayNeedTop) await this.#passHeader(start === 0);
    this.#topCopy.begin(window);
    if (this.#collectsTop) this.#topCopy.takeFrom(window);
    // A decoded file is never slow. Of a pipe, only what lies before the split is sure to have come.
    await this.#collectTop(input.access === "stream" ? Infinity : (knownStart ?? start));
    if (knownStart !== undefined) window.seek(knownStart);
    else if (start > 0 && start >= window.position) await this.#guessStart(start);
    if (start > 0) window.lines = 0;
  }

  async close(): Promise<void> {
    const source = this.#source;
    this.#source = undefined;
    await source?.close();
  }

  async #passHeader(report: boolean): Promise<void> {
    const window = this.#window;
    // A slow pipe's first line may be shorter than a mark.
    const mayBeMark = () => window.start === window.end || bytes[window.start] === BYTE_ORDER_MARK[0];
    while (!window.atEnd && window.end - window.start < BYTE_ORDER_MARK.length && mayBeMark()) await window.extend();
    const isMarked = bytes.subarray(window.start, window.start + BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
    if (isMarked && !areIntermediate(this.#options.formats)) window.consume(window.start + BYTE_ORDER_MARK.length);
    if (!this.scanner.open) return;
    const file = this.input!.name;
    let header: Header | undefined;
    while (!(header = this.scanner.open({ file, start: window.start, end: window.end, atEnd: window.atEnd }))) {
      if (window.isFull) throw new LimitError(`the header of ${file} is longer than --max-record or --memory allows`);
      await window.extend();
    }
    window.consume(header.dataStart);
    if (report) this.#options.onHeader?.(header, this.input!);
  }

  /** A file's top is read when it is asked for. Any other input's has to be kept as it goes by. */
  get #collectsTop(): boolean {
    return this.input!.access !== "file" && this.rows.top.expected.length > 0 && !this.#topCopy.isComplete;
  }

  async #extend(): Promise<void> {
    await this.#window.extend();
    if (this.#collectsTop) this.#topCopy.takeFrom(this.#window);
  }

  /** Reads on until the top is complete, or the window reaches the position `until`. */
  async #collectTop(until: number): Promise<void> {
    while (this.#collectsTop && this.#window.origin + this.#window.end < until) await this.#extend();
  }

  #hasDoubtAtTop(): boolean {
    return this.rows.top.expected.some(({ field, isInDoubt }) => this.#textsOfTop(field).some(isInDoubt));
  }

  #textsOfTop(field: string, sieve?: Sieve): string[] {
    const { scanner, framer } = this.#format;
    const column = field === RECORD_FIELD ? RECORDS : scanner.columns[scanner.fields.indexOf(field)];
    if (column === undefined) return [];
    if (this.input!.access === "file") this.#topCopy.readFrom(this.#source!);
    return this.#topCopy.textsOf(column, this.rows, scanner, framer, sieve);
  }

  async #guessStart(start: number): Promise<void> {
    const window = this.#window;
    const delimiterBytes = Buffer.byteLength(this.spec.recordDelimiter ?? "\n");
    window.seek(Math.max(window.position, start - delimiterBytes + 1));
    await this.#skipRecord(Infinity);
    window.start = this.scanner.guessStart?.(window.start, window.end) ?? window.start;
  }

  /** Passes one record or line of any length, but gives up after `most` bytes. Returns how many it passed. */
  async #skipRecord(most: number): Promise<number> {
    const window = this.#window;
    const from = window.position;
    while (window.position - from <= most) {
      const { count, next } = this.#format.framer(window.start, window.end, window.atEnd, 1);
      if (count > 0 || window.atEnd) {
        window.consume(next);
        break;
      }
      if (window.isFull) window.consume(window.end - OVERLAP_BYTES);
      await this.#extend();
      this.#options.heartbeat.beat();
    }
    return window.position - from;
  }

  /** Fills `rows` with the next records that begin at or before `last`. False if there are none. */
  async next(last: number): Promise<boolean> {
    const window = this.#window;
    for (this.endBatch(); window.position <= last; this.endBatch()) {
      clearScratch();
      if (this.#collectsTop && this.#hasDoubtAtTop()) await this.#collectTop(Infinity);
      clearVerdicts();
      const { scanner, framer, grep } = this.#format;
      const framed =
        grep?.frame?.(window.start, window.end, window.atEnd, last - window.origin) ??
        (scanner.frame ?? framer)(window.start, window.end, window.atEnd, BATCH_ROWS);
      if (framed.count > 0 || (grep?.frame && framed.next > window.start)) {
        this.#takeBatch(framed, last - window.origin);
        if (this.rows.count > 0) return true;
      } else if (window.atEnd || window.isPaused) break;
      else if (window.isFull) await this.#refuseLongRecord();
      else await this.#extend();
    }
    return false;
  }

  #takeBatch({ count, next, areLines, areAscii, areUncoloured }: Framed, last: Address): void {
    const { rows, scanner } = this;
    const { counters, maxRecordBytes, text } = this.#options;
    while (count > 0 && cellStart(RECORDS, count - 1) > last) next = cellStart(RECORDS, --count);
    clearVerdicts(count);
    rows.count = count;
    rows.mayHaveCodes = !areUncoloured;
    rows.batch++;
    rows.origin = this.#window.origin;
    this.#batchEnd = next;
    this.#batchLines = areLines ? count : undefined;

    const { start } = this.#window;
    const isSuspect = text !== "none" && !areAscii && !isUtf8(new Uint8Array(bytes.buffer, start, next - start));
    const reason = (row: number, verdict: number) => scanner.reason(verdict, row);
    this.#format.grep?.judgeRows(rows, start, next, areAscii);
    if (scanner.frame || this.#format.grep) rows.settle(reason);
    if (next - start > maxRecordBytes)
      this.#rejectWhere((row) => cellLength(RECORDS, row) > maxRecordBytes, this.#tooLong());
    if (isSuspect && (text === "records" || scanner.decodesRecords)) this.#rejectInvalidText([RECORD_FIELD]);
    const scanned = rows.count;
    scanner.scan(scanned);
    rows.settle(reason);
    if (scanner.dropsUnmatched) counters.unmatchedRecords += scanned - rows.count;
    if (isSuspect) this.#rejectInvalidText(this.#options.wanted === "all" ? [] : this.#options.wanted);
    counters.mapInputRecords += rows.count + rows.bad.length;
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

  #tooLong(): string {
    const hint = this.scanner.hasQuotedLines ? ", or a quote is not closed" : "";
    return `longer than --max-record (${formatSize(this.#options.maxRecordBytes)})${hint}`;
  }

  /** The window holds less than one record. */
  async #refuseLongRecord(): Promise<void> {
    const { maxRecordBytes, tolerant, counters, onBad } = this.#options;
    const { start } = this.#window;
    const place = this.placeOf(start);
    const text = bytes.toString("utf8", start, start + EXCERPT_BYTES);
    const mayGoOn = this.scanner.hasQuotedLines && firstLineHasQuote(this.#window);
    const length = await this.#skipRecord(tolerant ? Infinity : maxRecordBytes);
    if (RECORD_ROOM < maxRecordBytes && length <= maxRecordBytes) {
      throw new LimitError(
        `${this.input!.name} has a record of over ${formatSize(RECORD_ROOM)}, which is more than the memory cap allows\n` +
          `Raise --memory, or use fewer --workers.${this.scanner.hasQuotedLines ? " A quote that is not closed has this effect too." : ""}`,
      );
    }
    if (tolerant && mayGoOn) {
      throw new LimitError(
        `${this.input!.name} has a row that is ${this.#tooLong()}\n  ${excerpt(text)}\n` +
          "It can't be left out, since there is no telling where it ends. Raise --max-record, or mend the quote.",
      );
    }
    counters.mapInputRecords++;
    onBad({ reason: this.#tooLong(), text, ...place });
  }

  /** Reports the batch's bad records, and lets go of it. `next` does this by itself. */
  endBatch(): void {
    const end = this.#batchEnd;
    if (end === undefined) return;
    this.#batchEnd = undefined;
    const { counters, heartbeat, onBad } = this.#options;
    counters.inputBytes += end - this.#window.start;
    heartbeat.advance(end - this.#window.start);
    const lines = this.rows.bad.length === 0 ? this.#batchLines : undefined;
    for (const { start, reason, text } of this.rows.bad.splice(0).sort((a: BadRow, b: BadRow) => a.start - b.start)) {
      this.#window.consume(start);
      onBad({ reason, text, ...this.placeOf(start) });
    }
    this.#window.consume(end, lines);
    for (const notice of this.rows.notices.splice(0)) this.#options.onHeader?.({ notice }, this.input!);
  }

  /** The line of a record in the window. Where lines are not being counted, this reads the file up to there. */
  placeOf(record: Address): { line: number; relative: boolean } {
    const window = this.#window;
    if (window.countsLines)
      return { line: window.lines + kernel.countLines(window.start, record) + 1, relative: this.#relative };
    const block = kernel.borrowScratch(OVERLAP_BYTES + 1);
    let line = 1;
    for (let position = 0, end = window.origin + record; position < end; position += OVERLAP_BYTES) {
      // One byte more shows whether a CR at the end has its LF.
      void this.#source!.read(bytes.subarray(block, block + OVERLAP_BYTES + 1), position);
      line += kernel.countLines(block, block + Math.min(OVERLAP_BYTES, end - position));
      this.#options.heartbeat.beat();
    }
    return { line, relative: false };
  }
}
