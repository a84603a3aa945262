// Cuts rows of separated values into cells, with the kernel `scanSeparated`.
import { MAX_COLUMNS } from "../core/limits.ts";
import { cellLength, cellStart, cellText, copyColumn } from "../kernels/columns.ts";
import { type Address, type Column, Dialect, Span } from "../kernels/exports.ts";
import { kernel, words } from "../kernels/kernel.ts";
import { allocate, borrowAligned, clearScratch, WORD_BYTES } from "../kernels/memory.ts";
import { outcome, writeStruct } from "../kernels/structs.ts";
import type { Framed } from "./framing.ts";
import { RECORDS, UNWANTED } from "./rows.ts";
import { clearColumns, type Head } from "./scanner.ts";

/** A field's position has five digits at most, so it can lie past the widest header but not past this. */
const MAX_CELLS = 2 * MAX_COLUMNS;

/** How a format writes its cells. */
export interface CellSyntax {
  /** Cells may be in quotes, as in RFC 4180. If not, they have backslash escapes. */
  quoting: boolean;
  /** Without one here or in the options, the separator is detected. */
  separator?: string;
}

/** What the rows of one input are like. */
export interface RowShape {
  separator: string;
  /** The number of cells in the header, if a row with more is bad. */
  width?: number;
  dropsBlank: boolean;
}

export class CellCutter {
  readonly syntax: CellSyntax;
  readonly #dialect = allocate(Dialect.size);
  /** For each cell, the address of its column. */
  readonly #targets = allocate(MAX_CELLS * WORD_BYTES);
  #columns: readonly Column[] = [];
  /** The kernel stores a cell once. A second column for the same cell is a copy of the first. */
  #copies: { copy: Column; original: Column }[] = [];

  constructor(syntax: CellSyntax) {
    this.syntax = syntax;
  }

  /** From now on, cell number `cells[i]` of each row, counted from 0, goes to `columns[i]`. */
  select(shape: RowShape, cells: readonly number[], columns: readonly Column[]): void {
    const cellCount = cells.reduce((most, cell) => Math.max(most, cell + 1), shape.width ?? 0);
    const targets = this.#setDialect(shape, cellCount).fill(UNWANTED);
    this.#columns = columns;
    this.#copies = [];
    cells.forEach((cell, index) => {
      if (targets[cell] === UNWANTED) targets[cell] = columns[index];
      else this.#copies.push({ copy: columns[index], original: targets[cell] });
    });
  }

  /** Frames up to `most` rows, and stores their selected cells. The columns need room for `most` only. */
  frame(start: Address, end: Address, atEnd: boolean, most: number): Framed {
    clearColumns(this.#columns, most);
    return { count: kernel.scanSeparated(this.#dialect, start, end, atEnd, most), next: outcome.framedEnd };
  }

  /** Completes the columns of the rows that were framed and kept. */
  finish(count: number): void {
    for (const { copy, original } of this.#copies) copyColumn(copy, original, count);
    if (!this.syntax.quoting) for (const column of this.#columns) kernel.unescapeColumn(column, count);
  }

  /**
   * Reads the cells of one row, up to one more than a table may have, and leaves the row in RECORDS. Returns nothing
   * if the row goes on past the head. `select` must be called again afterwards.
   */
  readRow({ end, atEnd }: Head, start: Address, separator: string): { cells: string[]; next: Address } | undefined {
    const shape = { separator, dropsBlank: false };
    // A first pass without cells finds the row's length, which bounds their number.
    clearScratch();
    this.#setDialect(shape, 0);
    if (!kernel.scanSeparated(this.#dialect, start, end, atEnd, 1)) return undefined;
    const most = Math.min(cellLength(RECORDS, 0), MAX_COLUMNS) + 1;

    // Each cell gets a column of one row. Side by side, these make one column that holds all cells.
    const column = borrowAligned(most * Span.size);
    kernel.keepScratch(column + most * Span.size);
    clearColumns([column], most);
    const targets = this.#setDialect(shape, most);
    for (let cell = 0; cell < most; cell++) targets[cell] = column + cell * Span.size;
    kernel.scanSeparated(this.#dialect, start, end, atEnd, 1);
    if (!this.syntax.quoting) kernel.unescapeColumn(column, most);

    const cells: string[] = [];
    while (cells.length < most && cellStart(column, cells.length) !== 0) cells.push(cellText(column, cells.length));
    return { cells, next: outcome.framedEnd };
  }

  /** Returns the targets, for the caller to fill. */
  #setDialect({ separator, width, dropsBlank }: RowShape, cellCount: number): Int32Array {
    writeStruct(Dialect, this.#dialect, {
      separator: separator.charCodeAt(0),
      quoting: this.syntax.quoting,
      strict: width !== undefined,
      dropsBlank,
      cellCount,
      columns: this.#targets,
    });
    return words.subarray(this.#targets >> 2, (this.#targets >> 2) + cellCount);
  }
}
