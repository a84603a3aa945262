// Cuts rows of separated values into cells, with the kernel `scanSeparated`.
import { MAX_COLUMNS } from "../core/limits.ts";
import { cellEnd, cellLength, cellStart, cellText, copyColumn, setCell } from "../kernels/columns.ts";
import { type Address, type Column, Dialect, Span, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel, words } from "../kernels/kernel.ts";
import { allocate, borrowAligned, WORD_BYTES } from "../kernels/memory.ts";
import { outcome, writeStruct } from "../kernels/structs.ts";
import type { Framed } from "./framing.ts";
import { judge, RECORDS, UNWANTED } from "./rows.ts";
import { clearColumns, type Head } from "./scanner.ts";

/** A field's position has five digits at most, so it can lie past the widest header but not past this. */
const MAX_CELLS = 2 * MAX_COLUMNS;

/** How a format writes its cells. */
export interface CellSyntax {
  /** Cells may be in quotes, as in RFC 4180. */
  quoting: boolean;
  /** Backslash escapes are undone: always, or in each cell whose backslashes all are escapes. */
  escapes?: "always" | "where sound";
  /** Without one here or in the options, the separator is detected. */
  separator?: string;
}

/** What the rows of one input are like. */
export interface RowShape extends CellSyntax {
  separator: string;
  /** Spaces after a separator are part of it. */
  isPadded?: boolean;
  /** The number of cells in the header or the first row. */
  width?: number;
  /** A row with fewer cells than this is short. */
  leastCells?: number;
  /** A row with more cells than `width` is bad. */
  isStrict?: boolean;
  dropsBlank?: boolean;
  /** A line that begins with # and has too few or too many cells is a comment. */
  hasComments?: boolean;
}

type Stretch = Pick<Head, "end" | "atEnd">;

/** Where a row's text ends, and where the next row begins. */
interface RowEnds {
  end: Address;
  next: Address;
}

function writeDialect(dialect: Address, shape: RowShape, cellCount: number, columns: Address): void {
  writeStruct(Dialect, dialect, {
    separator: shape.separator.charCodeAt(0),
    quoting: shape.quoting,
    padded: shape.isPadded ?? false,
    strict: shape.isStrict ?? false,
    dropsBlank: shape.dropsBlank ?? false,
    hasComments: shape.hasComments ?? false,
    leastCells: shape.leastCells ?? 0,
    cellCount,
    columns,
  });
}

function targetsAt(address: Address, count: number): Int32Array {
  return words.subarray(address >> 2, (address >> 2) + count).fill(UNWANTED);
}

function unescape({ escapes }: CellSyntax, column: Column, count: number): void {
  if (escapes) kernel.unescapeColumn(column, count, escapes === "where sound");
}

/** Scratch memory that stays until the batch ends, or until it is given back. */
function takeScratch(size: number): Address {
  const start = borrowAligned(size);
  kernel.keepScratch(start + size);
  return start;
}

export class CellCutter {
  readonly #dialect = allocate(Dialect.size);
  /** For a row that is read apart from the batch. */
  readonly #loneDialect = allocate(Dialect.size);
  /** For each cell, the address of its column. */
  readonly #targets = allocate(MAX_CELLS * WORD_BYTES);
  #shape!: RowShape;
  #cellCount = 0;
  #columns: readonly Column[] = [];
  /** The kernel stores a cell once. A second column for the same cell is a copy of the first. */
  #copies: { copy: Column; original: Column }[] = [];

  /** From now on, cell number `cells[i]` of each row, counted from 0, goes to `columns[i]`. */
  select(shape: RowShape, cells: readonly number[], columns: readonly Column[]): void {
    this.#shape = shape;
    this.#cellCount = cells.reduce((most, cell) => Math.max(most, cell + 1), shape.width ?? 0);
    writeDialect(this.#dialect, shape, this.#cellCount, this.#targets);
    const targets = targetsAt(this.#targets, this.#cellCount);
    this.#columns = columns;
    this.#copies = [];
    cells.forEach((cell, index) => {
      // The table lacks that field, so its column stays empty.
      if (cell < 0) return;
      if (targets[cell] === UNWANTED) targets[cell] = columns[index];
      else this.#copies.push({ copy: columns[index], original: targets[cell] });
    });
  }

  /** Frames up to `most` rows, and stores their selected cells. The columns need room for `most` only. */
  frame(start: Address, end: Address, atEnd: boolean, most: number): Framed {
    clearColumns(this.#columns, most);
    const count = kernel.scanSeparated(this.#dialect, start, end, atEnd, most);
    if (this.#shape.isPadded) kernel.dropPadding(this.#dialect, count);
    return { count, next: outcome.framedEnd };
  }

  /** Completes the columns of the rows that were framed and kept. */
  finish(count: number): void {
    for (const { copy, original } of this.#copies) copyColumn(copy, original, count);
    for (const column of this.#columns) unescape(this.#shape, column, count);
  }

  /** The verdict that `frame` would give a row. Like `readRow`, it leaves the batch as it is. */
  judgeRow(stretch: Stretch, start: Address): (RowEnds & { verdict: number }) | undefined {
    const targets = borrowAligned(this.#cellCount * WORD_BYTES);
    targetsAt(targets, this.#cellCount);
    return this.#scanAlone(stretch, start, this.#shape, this.#cellCount, targets);
  }

  /** Reads the cells of one row, up to one more than a table may have. Nothing if the row goes on past the stretch. */
  readRow(stretch: Stretch, start: Address, rowShape: RowShape): (RowEnds & { cells: string[] }) | undefined {
    const { quoting, escapes, separator, isPadded } = rowShape;
    const shape = { quoting, escapes, separator, isPadded };
    // A first pass without cells finds the row's length, which bounds their number.
    const row = this.#scanAlone(stretch, start, shape, 0, UNWANTED);
    if (!row) return undefined;
    const most = Math.min(row.end - start, MAX_COLUMNS) + 1;

    // Each cell gets a column of one row. Side by side, these make one column that holds all cells.
    const unusedScratch = kernel.borrowScratch(0);
    const column = takeScratch(most * Span.size);
    const targets = takeScratch(most * WORD_BYTES);
    clearColumns([column], most);
    for (let cell = 0; cell < most; cell++) words[(targets >> 2) + cell] = column + cell * Span.size;
    this.#scanAlone(stretch, start, shape, most, targets);
    unescape(shape, column, most);

    const cells: string[] = [];
    while (cells.length < most && cellStart(column, cells.length) !== 0) cells.push(cellText(column, cells.length));
    kernel.keepScratch(unusedScratch);
    return { cells: cells.length > 0 ? cells : [""], end: row.end, next: row.next };
  }

  /** The kernel needs a row of the batch to work in, so the first is lent to it. */
  #scanAlone({ end, atEnd }: Stretch, start: Address, shape: RowShape, cellCount: number, targets: Address) {
    const [lentStart, lentLength, lentVerdict] = [cellStart(RECORDS, 0), cellLength(RECORDS, 0), bytes[VERDICTS]];
    writeDialect(this.#loneDialect, shape, cellCount, targets);
    const next = kernel.scanRow(this.#loneDialect, 0, start, end, atEnd);
    const row = { end: cellEnd(RECORDS, 0), next, verdict: bytes[VERDICTS] };
    setCell(RECORDS, 0, lentStart, lentLength);
    judge(0, lentVerdict);
    return next === 0 ? undefined : row;
  }
}
