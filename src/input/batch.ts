// The records that a job gets at once: where they end in the window, and the report of the bad ones in input order.
import { dropGarbageOf } from "../core/garbage.ts";
import type { Framed } from "../formats/framing.ts";
import { type BadRow, clearVerdicts, RECORDS } from "../formats/rows.ts";
import { cellEnd, cellLength, cellStart } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import type { FormatReader } from "./format-reader.ts";
import { endsWithLines, LastLine } from "./last-line.ts";
import type { OpenInput, ReaderParts } from "./open-input.ts";
import { scanRows } from "./scan-rows.ts";

export class Batch {
  readonly #open: OpenInput;
  readonly #format: FormatReader;
  readonly #parts: ReaderParts;
  /** Set if the batch is a last line without a line end. */
  #lastLine: LastLine | undefined;
  #end: Address = 0;
  /** How many lines it has, if that is known. */
  #lines: number | undefined;
  /** The length of its first record. The window grows only for that one, so no other is much longer. */
  #longestBytes = 0;
  #lastRow: Pick<BadRow, "start" | "element"> | undefined;

  constructor(open: OpenInput, format: FormatReader, parts: ReaderParts) {
    this.#open = open;
    this.#format = format;
    this.#parts = parts;
  }

  /** Makes rows of the framed records that begin at or before `last`. */
  take(framed: Framed, mostRows: number, last: Address): void {
    const { rows, window, options } = this.#parts;
    const count = this.#takenRows(Math.min(framed.count, mostRows), last);
    this.#end = count < framed.count ? cellStart(RECORDS, count) : framed.next;
    this.#lines = framed.areLines ? count : undefined;
    this.#longestBytes = count > 0 ? cellLength(RECORDS, 0) : 0;
    if (this.#endsUnfinished(count)) this.#lastLine = new LastLine(this.#open.isLive, this.#format, this.#parts);
    clearVerdicts(count);
    rows.count = count;
    rows.mayHaveCodes = !framed.areUncoloured;
    rows.areAscii = framed.areAscii === true;
    rows.batch++;
    rows.origin = window.origin;

    scanRows(this.#format, this.#parts, framed, this.#end);
    this.#lastLine?.check();
    this.#format.unnester?.take();
    options.counters.mapInputRecords += rows.bad.length;
  }

  /** A batch stops at the split's end and before a hole. A last line without a line end is a batch of its own. */
  #takenRows(count: number, last: Address): number {
    const { shortestHole } = this.#open;
    if (count > 1 && this.#endsUnfinished(count)) count--;
    if (shortestHole > 0) count = kernel.rowsBeforeHole(count, shortestHole);
    while (count > 0 && cellStart(RECORDS, count - 1) > last) count--;
    return count;
  }

  #endsUnfinished(count: number): boolean {
    const { window } = this.#parts;
    return (
      count > 0 && window.lacksLineEnd && cellEnd(RECORDS, count - 1) === window.end && endsWithLines(this.#format.spec)
    );
  }

  /** The job ends with this row, so no later element of its record is bad. */
  endWithRow(row: number): void {
    const { rows } = this.#parts;
    this.#lastRow = { start: rows.startOf(row), element: rows.elementOf(row) };
  }

  /** Reports the bad rows of the records that begin at or before `last`. */
  reportBad(last: Address): void {
    const { rows, options } = this.#parts;
    if (rows.bad.length === 0) return;
    const all = rows.bad.sort((a, b) => a.start - b.start || a.element - b.element);
    for (const { start, element, reason, text } of all.splice(0, all.findLastIndex((row) => row.start <= last) + 1)) {
      if (start === this.#lastRow?.start && element > this.#lastRow.element) continue;
      this.#lines = undefined;
      this.#consume(start);
      const bad = { reason, text, ...this.#open.placeOf(start) };
      if (this.#lastLine) this.#lastLine.report(bad);
      else options.onBad(bad);
    }
  }

  /** Reports the bad rows that are left, and moves the window past the batch. */
  end(): void {
    this.reportBad(this.#end);
    this.#lastLine?.end();
    dropGarbageOf(this.#longestBytes);
    this.#consume(this.#end, this.#lines);
  }

  #consume(to: Address, knownLines?: number): void {
    const { window, options } = this.#parts;
    options.counters.inputBytes += to - window.start;
    options.heartbeat.advance(to - window.start);
    window.consume(to, knownLines);
  }
}
