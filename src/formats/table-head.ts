// Reads the first rows of a table for those who decide how it is written. What it returns never depends on how much of
// the input has been read: where it would, it throws `HeadTooShort`, and the caller begins again with more.
import { LimitError } from "../core/errors.ts";
import { MAX_COLUMNS } from "../core/limits.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import type { CellCutter, CellSyntax } from "./cell-cutter.ts";
import { COMMENT_MARK, HEADER_ROWS, SEPARATORS } from "./detect.ts";
import type { Head } from "./scanner.ts";
import { TOP_BYTES } from "./top.ts";

export class HeadTooShort extends Error {}

/** One way to read a row. */
export interface TopRow {
  separator: string;
  /** Spaces follow each separator, and are left out of the cells. */
  isPadded: boolean;
  cells: string[];
  /** The row as it was written, without its line break. */
  start: Address;
  end: Address;
  next: Address;
}

/** The lines that begin with #, up to the next row that has anything else in it. */
export interface HashedLines {
  starts: Address[];
  /** That row's readings. There are none if the input ends first, or if such lines turn out to be its rows. */
  below: TopRow[];
}

const HASH = 0x23;
const LF = 0x0a;
const CR = 0x0d;

export function filledCount(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim()).length;
}

function hasPadding(text: string, separator: string): boolean {
  if (separator === " " || !text.includes(`${separator} `)) return false;
  const cells = text.replace(/"[^"]*"/g, "x").split(separator);
  if (cells.length > 2 && cells.at(-1) === "") cells.pop();
  return cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
}

export function latin1Of({ start, end }: { start: Address; end: Address }): string {
  return bytes.toString("latin1", start, end);
}

/** The line at `start`, whatever quotes it has. */
export function lineAt({ end, atEnd }: Head, start: Address): { start: Address; end: Address; next: Address } {
  const lineEnd = kernel.findEither(start, end, LF, CR);
  const next = lineEnd < end ? kernel.afterTerminator(lineEnd, end, atEnd) : atEnd ? end : 0;
  if (next === 0) throw new HeadTooShort();
  return { start, end: lineEnd, next };
}

export class TableHead {
  readonly file: string;
  readonly syntax: CellSyntax;
  readonly #head: Head;
  readonly #cutter: CellCutter;
  readonly #separators: readonly string[];
  /** Lines that begin with # are rows like any other, and no space is part of a separator. */
  readonly #asIs: boolean;

  constructor(head: Head, cutter: CellCutter, syntax: CellSyntax, separator: string | undefined, asIs: boolean) {
    this.file = head.file;
    this.syntax = syntax;
    this.#head = head;
    this.#cutter = cutter;
    this.#separators = separator ? [separator] : SEPARATORS;
    this.#asIs = asIs;
  }

  #read(head: Head, start: Address, separator: string, isPadded: boolean): TopRow | undefined {
    const { quoting, escapes } = this.syntax;
    const row = this.#cutter.readRow(head, start, { quoting, escapes, separator, isPadded });
    if (row && row.cells.length > MAX_COLUMNS) throw new LimitError(`${this.file} has over ${MAX_COLUMNS} columns`);
    return row && { separator, isPadded, cells: row.cells, start, end: row.end, next: row.next };
  }

  /** A row that begins with # ends with its line, since a comment's quotes mean nothing. */
  #rowAt(start: Address, separator: string, cellsStart = start): TopRow {
    const line = this.#isHashed(start) ? lineAt(this.#head, start) : undefined;
    const head = line ? { ...this.#head, end: line.next, atEnd: true } : this.#head;
    let row = this.#read(head, cellsStart, separator, false);
    if (row && !this.#asIs && hasPadding(latin1Of(row), separator)) row = this.#read(head, cellsStart, separator, true);
    if (!row) throw new HeadTooShort();
    row.start = start;
    return row;
  }

  /** The row with each separator that it may have, the likeliest first. */
  readings(start: Address): TopRow[] {
    const line = lineAt(this.#head, start);
    const text = bytes.toString("utf8", start, line.end);
    // Most separators don't occur in the line, which spares cutting it.
    const rows = this.#separators.map((separator) =>
      text.includes(separator) || /["\\]/.test(text)
        ? this.#rowAt(start, separator)
        : { separator, isPadded: false, cells: [text], start, end: line.end, next: line.next },
    );
    const mayHaveDecimalCommas = !/(?<!\d),|,(?!\d)/.test(text);
    const weight = ({ cells, separator }: TopRow) =>
      separator === "," && mayHaveDecimalCommas ? Math.min(cells.length, 1.5) : cells.length;
    return rows.sort((a, b) => weight(b) - weight(a));
  }

  /** The row as a header: without its comment mark, if it has one. A lone # names a column if `width` has room for it. */
  unmarked(row: TopRow, width = row.cells.length): TopRow {
    if (!this.#isHashed(row.start) || (row.cells[0].trim() === "#" && row.cells.length !== width + 1)) return row;
    const text = latin1Of(row);
    const markLength = COMMENT_MARK.exec(text)![0].length;
    const cellsStart = row.start + markLength + Number(text[markLength] === row.separator);
    return this.#rowAt(row.start, row.separator, cellsStart);
  }

  #isHashed(start: Address): boolean {
    return !this.#asIs && bytes[start] === HASH;
  }

  hashedLines(start: Address): HashedLines {
    const starts: Address[] = [];
    // A long run of lines that have one shape, and no space after their #, is no comment but the table itself.
    let run = { start, shape: "" };
    while (start < this.#head.end && start - run.start < TOP_BYTES) {
      if (this.#isHashed(start)) {
        const line = lineAt(this.#head, start);
        const text = latin1Of(line);
        const shape = /^#[^\s#]/.test(text) ? String(this.#separators.map((each) => text.includes(each))) : "";
        if (shape === "" || shape !== run.shape) run = { start: line.next, shape };
        starts.push(start);
        start = line.next;
      } else {
        const below = this.readings(start);
        if (filledCount(below[0].cells) > 0) return { starts, below };
        run.start = start = below[0].next;
      }
    }
    if (start - run.start < TOP_BYTES && !this.#head.atEnd) throw new HeadTooShort();
    return { starts, below: [] };
  }

  /** The cells of the first few rows under a row, within the top. Empty rows and comment lines are left out. */
  rowsBelow({ next, cells, isPadded, separator: own }: TopRow, separator = own, most = HEADER_ROWS): string[][] {
    const top = topOf({ ...this.#head, start: next });
    const rows: string[][] = [];
    while (rows.length < most) {
      const row = next < top.end ? this.#read(top, next, separator, isPadded) : undefined;
      if (!row && !top.isWhole) throw new HeadTooShort();
      if (!row) break;
      const isComment = this.#isHashed(next) && row.cells.length !== cells.length;
      if (!isComment && filledCount(row.cells) > 0) rows.push(row.cells);
      next = row.next;
    }
    return rows;
  }
}

/** The head, cut down to the size of a top. It is whole unless more of that is still to be read. */
export function topOf(head: Head): Head & { isWhole: boolean } {
  const limit = head.start + TOP_BYTES;
  return head.end < limit ? { ...head, isWhole: head.atEnd } : { ...head, end: limit, atEnd: false, isWhole: true };
}
