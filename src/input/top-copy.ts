// Keeps the bytes of the open input's top, and cuts fields from them without disturbing the batch.
import type { Framer } from "../formats/framing.ts";
import { clearVerdicts, RECORDS, type Rows } from "../formats/rows.ts";
import type { Scanner } from "../formats/scanner.ts";
import { type Sieve, TOP_BYTES } from "../formats/top.ts";
import { cellText } from "../kernels/columns.ts";
import { type Column, Span, VERDICTS } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS } from "../kernels/memory.ts";
import type { Source } from "./source.ts";
import type { Window } from "./window.ts";

/** Returns a function that puts these bytes of kernel memory back as they are now. */
function saved(start: number, length: number): () => void {
  const copy = Buffer.from(bytes.subarray(start, start + length));
  return () => bytes.set(copy, start);
}

export class TopCopy {
  readonly #start = allocate(TOP_BYTES);
  /** Where the top begins in the input. */
  #position = 0;
  #length = 0;
  #hasAllInput = false;

  /** The top begins at the window's start. */
  begin(window: Window): void {
    this.#position = window.position;
    this.#length = 0;
    this.#hasAllInput = false;
  }

  get isComplete(): boolean {
    return this.#length === TOP_BYTES || this.#hasAllInput;
  }

  /** Takes what has come since the last call. The window must not have passed over any of it. */
  takeFrom(window: Window): void {
    if (this.isComplete) return;
    const from = this.#position + this.#length - window.origin;
    const length = Math.min(window.end - from, TOP_BYTES - this.#length);
    bytes.copyWithin(this.#start + this.#length, from, from + length);
    this.#grow(length, window.atEnd);
  }

  /** For a source that answers at once, and at any position. */
  readFrom(source: Source): void {
    while (!this.isComplete) {
      const rest = bytes.subarray(this.#start + this.#length, this.#start + TOP_BYTES);
      const length = source.read(rest, this.#position + this.#length) as number;
      this.#grow(length, length === 0);
    }
  }

  #grow(length: number, atEnd: boolean): void {
    this.#length += length;
    this.#hasAllInput = atEnd && this.#length < TOP_BYTES;
    bytes[this.#start + this.#length] = 0;
  }

  /** The texts of one of the scanner's columns, in the whole records that are here. */
  textsOf(column: Column, rows: Rows, scanner: Scanner, framer: Framer, sieve?: Sieve): string[] {
    const restorers = [
      saved(VERDICTS, BATCH_ROWS),
      ...[RECORDS, ...scanner.columns].map((each) => saved(each, rows.count * Span.size)),
      rows.savedReports(),
    ];
    const state = scanner.state?.get();
    scanner.state?.set(undefined);
    // What is known of the batch does not hold for the top.
    const { areAscii } = rows;
    rows.areAscii = false;
    const texts: string[] = [];
    const end = this.#start + this.#length;
    for (let start = this.#start; start < end;) {
      clearVerdicts();
      const { count, next } = (scanner.frame ?? framer)(start, end, this.#hasAllInput, BATCH_ROWS);
      if (count === 0) break;
      scanner.sift?.(count);
      scanner.scan(count);
      const isEnough = sieve?.(column, count);
      for (let row = 0; row < count; row++) if (!bytes[VERDICTS + row]) texts.push(cellText(column, row));
      start = isEnough ? end : next;
    }
    for (const restore of restorers) restore();
    rows.areAscii = areAscii;
    scanner.state?.set(state);
    return texts;
  }
}
