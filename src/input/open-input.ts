// One input while a task reads it: its header, its top, its holes, and where a split's first record begins.
import { LimitError } from "../core/errors.ts";
import { KIB } from "../core/units.ts";
import { excerpt } from "../core/wording.ts";
import { FORMATS } from "../formats/registry.ts";
import { RECORDS, type Rows } from "../formats/rows.ts";
import type { Header } from "../formats/scanner.ts";
import { RECORD_FIELD } from "../formats/spec.ts";
import type { Sieve } from "../formats/top.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import type { FormatReader } from "./format-reader.ts";
import { enterHole, passHole, passTopHole, shortestHole } from "./holes.ts";
import type { Input } from "./input.ts";
import { endsWithLines, hasOptionalFields } from "./last-line.ts";
import { checkRoom, skipRecord } from "./long-records.ts";
import type { ReaderOptions } from "./reader-options.ts";
import { openSource, type Source } from "./source.ts";
import type { TopCopy } from "./top-copy.ts";
import type { Window } from "./window.ts";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const COUNTED_BLOCK_BYTES = 64 * KIB;
/** How much a scanner is shown from a split's start on, to find a record there. */
const SEARCHED_START_BYTES = 128 * KIB;

/** Holes are reported input by input for so many, and together for the rest. */
const NAMED_INPUTS = 1000;

/** What a reader makes once, and lends to each input that it opens. */
export interface ReaderParts {
  options: ReaderOptions;
  rows: Rows;
  window: Window;
  topCopy: TopCopy;
}

export class OpenInput {
  /** Its last line may be half written. See `last-line.ts`. */
  readonly isLive: boolean;
  /** As in `holes.ts`. */
  readonly shortestHole: number;
  /** The split's start was guessed to lie in a hole. */
  startsInHole = false;
  readonly #input: Input;
  readonly #format: FormatReader;
  readonly #parts: ReaderParts;
  readonly #source: Source;
  #isClosed = false;
  #isBelowHeader = false;
  #relative = false;

  constructor(input: Input, format: FormatReader, parts: ReaderParts) {
    const { options, rows, window } = (this.#parts = parts);
    this.#input = input;
    this.#format = format;
    this.isLive = input.isLive === true && options.onUnfinished !== undefined && endsWithLines(format.spec);
    this.shortestHole = shortestHole(format.spec);
    const source = openSource(input, options.heartbeat);
    this.#source = options.log?.follow(source, input) ?? source;
    window.attach(this.#source, this.isLive, () => {
      options.heartbeat.beat();
      this.#keepTop();
    });
    window.countsLines = options.tolerant || options.countsLines || input.access !== "file";
    rows.top.open({
      file: input.name,
      modifiedMs: input.modifiedMs,
      textsOf: (field, sieve) => this.#textsOfTop(field, sieve),
      isComplete: () => !this.collectsTop,
    });
  }

  /** See `RecordReader.open`. */
  async goTo(start: number, knownStart?: number): Promise<void> {
    const { window, topCopy } = this.#parts;
    this.#relative = start > 0 && window.countsLines;
    const readsTop = this.#format.scanner.open !== undefined || this.#usesTop;
    if (readsTop || start < BYTE_ORDER_MARK.length) await this.#passByteOrderMark();
    if (readsTop) await this.#passHeader(start === 0);
    topCopy.begin(window);
    this.#isBelowHeader = true;
    this.#keepTop();
    // A decoded file is never slow. Of a pipe, only what lies before the split is sure to have come.
    if (this.collectsTop) await this.#collectTop(this.#input.access === "stream" ? Infinity : (knownStart ?? start));
    if (knownStart !== undefined) window.seek(knownStart);
    else if (start > 0 && start >= window.position) await this.#guessStart(start);
    if (start > 0) window.lines = 0;
  }

  close(): ReturnType<Source["close"]> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    return this.#source.close();
  }

  async #passByteOrderMark(): Promise<void> {
    const { window } = this.#parts;
    // A slow pipe's first line may be shorter than a mark.
    const mayBeMark = () => window.start === window.end || bytes[window.start] === BYTE_ORDER_MARK[0];
    while (!window.atEnd && window.end - window.start < BYTE_ORDER_MARK.length && mayBeMark()) await window.extend();
    const isMarked =
      bytes[window.start] === BYTE_ORDER_MARK[0] &&
      bytes.subarray(window.start, window.start + BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
    if (isMarked && !FORMATS[this.#format.spec.format].isIntermediate)
      window.consume(window.start + BYTE_ORDER_MARK.length);
  }

  async #passHeader(report: boolean): Promise<void> {
    const { window, options } = this.#parts;
    const { scanner } = this.#format;
    const holeStart = window.position;
    if (this.shortestHole > 0) await passTopHole(window, this.shortestHole, this.#input);
    if (report) this.#countHole(holeStart);
    if (!scanner.open) return;
    const file = this.#input.name;
    let header: Header | undefined;
    while (!(header = scanner.open({ file, start: window.start, end: window.end, atEnd: window.atEnd }))) {
      if (window.isFull) {
        checkRoom(`the header of ${file}`, options.maxRecordBytes);
        throw new LimitError(`the header of ${file} is longer than --max-record allows`);
      }
      await window.extend();
    }
    window.consume(header.dataStart);
    if (report) options.onHeader?.(header, this.#input);
  }

  async #guessStart(start: number): Promise<void> {
    const { window } = this.#parts;
    const { spec, scanner, framer } = this.#format;
    const delimiterBytes = Buffer.byteLength(spec.recordDelimiter ?? "\n");
    window.seek(Math.max(window.position, start - delimiterBytes + 1));
    if (scanner.findStart) {
      while (window.end - window.start < SEARCHED_START_BYTES && !window.atEnd && !window.isPaused)
        await window.extend();
      window.start = scanner.findStart(window.start, window.end, window.atEnd);
      return;
    }
    this.startsInHole = this.shortestHole > 0 && (await enterHole(window, start));
    if (this.startsInHole) return;
    await skipRecord(window, framer);
    window.start = scanner.guessStart?.(window.start, window.end) ?? window.start;
  }

  /** See `passHole`. */
  async passHole(last: number): Promise<boolean> {
    const { window } = this.#parts;
    const from = window.position;
    const hasStopped = await passHole(window, this.shortestHole, last);
    this.#countHole(from);
    return hasStopped;
  }

  #countHole(from: number): void {
    const { window, rows, options } = this.#parts;
    const length = window.position - from;
    options.counters.inputBytes += length;
    options.heartbeat.advance(length);
    // A search passes over some holes unseen, along with the lines that don't match, so its count would vary.
    if (length === 0 || this.#format.grep?.frame) return;
    options.log?.traits.add("index");
    const where = this.#input.index < NAMED_INPUTS ? excerpt(this.#input.name) : "later inputs";
    rows.tally(`passed over {NUL byte} at the start of a line in ${where}`, length);
  }

  get #usesTop(): boolean {
    return this.#parts.rows.top.expected.length > 0 || (this.isLive && hasOptionalFields(this.#format.spec));
  }

  /** A file's top is read when it is asked for. Any other input's has to be kept as it goes by. */
  get collectsTop(): boolean {
    return this.#input.access !== "file" && this.#usesTop && !this.#parts.topCopy.isComplete;
  }

  #keepTop(): void {
    if (this.#isBelowHeader && this.collectsTop) this.#parts.topCopy.takeFrom(this.#parts.window);
  }

  /** Reads on until the top is complete, or the window reaches the position `until`. */
  async #collectTop(until: number): Promise<void> {
    const { window } = this.#parts;
    while (this.collectsTop && window.origin + window.end < until) await window.extend();
  }

  /** Waits for the rest of the top if a text in it is in doubt. */
  async settleDoubts(): Promise<void> {
    const { expected } = this.#parts.rows.top;
    if (expected.some(({ field, isInDoubt }) => this.#textsOfTop(field).some(isInDoubt)))
      await this.#collectTop(Infinity);
  }

  #textsOfTop(field: string, sieve?: Sieve): string[] {
    const { rows, topCopy } = this.#parts;
    const { scanner, framer } = this.#format;
    const column = field === RECORD_FIELD ? RECORDS : scanner.columns[scanner.fields.indexOf(field)];
    if (column === undefined) return [];
    if (this.#input.access === "file") topCopy.readFrom(this.#source);
    return topCopy.textsOf(column, rows, scanner, framer, sieve);
  }

  /** The line of a record in the window. Where lines are not being counted, this reads the file up to there. */
  placeOf(record: Address): { line: number; relative: boolean } {
    const { window, options } = this.#parts;
    if (window.countsLines)
      return { line: window.lines + kernel.countLines(window.start, record) + 1, relative: this.#relative };
    const block = kernel.borrowScratch(COUNTED_BLOCK_BYTES + 1);
    let line = 1;
    for (let position = 0, end = window.origin + record; position < end; position += COUNTED_BLOCK_BYTES) {
      // One byte more shows whether a CR at the end has its LF.
      void this.#source.read(bytes.subarray(block, block + COUNTED_BLOCK_BYTES + 1), position);
      line += kernel.countLines(block, block + Math.min(COUNTED_BLOCK_BYTES, end - position));
      options.heartbeat.beat();
    }
    return { line, relative: false };
  }
}
