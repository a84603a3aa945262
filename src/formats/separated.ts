// Tables of separated values: csv and tsv.
import { UsageError } from "../core/errors.ts";
import { MAX_COLUMNS } from "../core/limits.ts";
import { clamp, KIB } from "../core/units.ts";
import { unknownField } from "../core/wording.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS } from "../kernels/memory.ts";
import { CellCutter, type CellSyntax } from "./cell-cutter.ts";
import { cellIndex, checkText, findHeader, headerNotice, type TopRow } from "./header.ts";
import { BAD, type Rows } from "./rows.ts";
import type { Head, Header, Scanner, Wanted } from "./scanner.ts";
import { cellAt, isPosition, looseName, type ReadSpec } from "./spec.ts";

const QUOTE = 0x22;
const LF = 0x0a;
const CR = 0x0d;
/** Whole rows of a wide table come in smaller batches, so that all their columns fit in this. */
const WHOLE_ROW_BYTES = 2 * Span.size * MAX_COLUMNS;
/** While another format is read, its full batches are compacted in these columns too, and so past the last one. */
const OVERRUN_BYTES = BATCH_ROWS * Span.size;
const GUESS_BYTES = 64 * KIB;

/** Gives every column a name of its own: its number if it has none, added to it if the name is taken. */
function distinctNames(cells: readonly string[]): string[] {
  const names = new Set<string>();
  cells.forEach((cell, index) => {
    const name = cell.trim() || String(index + 1);
    names.add(names.has(name) ? `${name}_${index + 1}` : name);
  });
  return [...names];
}

class SeparatedScanner implements Scanner {
  fields: readonly string[];
  columns: Column[];
  readonly hasQuotedLines: boolean;
  readonly #rows: Rows;
  readonly #spec: ReadSpec;
  readonly #cutter: CellCutter;
  readonly #wholeRows: Address | undefined;
  #separator = "\t";
  #width: number | undefined;
  #mostRows = BATCH_ROWS;

  constructor(rows: Rows, wanted: Wanted, spec: ReadSpec, syntax: CellSyntax) {
    this.#rows = rows;
    this.#spec = spec;
    this.#cutter = new CellCutter(syntax);
    this.hasQuotedLines = syntax.quoting;
    this.fields = wanted === "all" ? [] : wanted;
    this.#wholeRows = wanted === "all" ? allocate(WHOLE_ROW_BYTES + OVERRUN_BYTES) : undefined;
    this.columns = this.fields.map((field) => rows.field(field));
    const named = this.fields.find((field) => !isPosition(field));
    if (spec.noHeader && named !== undefined)
      throw new UsageError(`with --no-header the fields are 1, 2, 3, …, not "${named}"`);
  }

  open(head: Head): Header | undefined {
    const { noHeader, headerHas } = this.#spec;
    const named = this.#wholeRows ? (headerHas ? [headerHas] : []) : this.fields.filter((field) => !isPosition(field));
    const top = findHeader(head, named, this.#spec, this.#cutter);
    if (top === "more") return undefined;
    if (top === "empty") return { dataStart: head.end };
    this.#separator = this.#rows.top.separator = top.separator;
    if (this.#wholeRows) {
      if (!noHeader) checkText(top, head.file);
      this.#takeAll(noHeader ? top.cells.map(() => "") : top.cells);
    } else if (noHeader) this.#select(this.fields.map(cellAt));
    else this.#select(this.#indexes(top, head.file), top.cells.length);
    if (noHeader) return { dataStart: head.start };
    return {
      dataStart: top.next,
      row: { latin1: top.latin1, signature: top.cells.map(looseName).join(top.separator) },
      notice: headerNotice(top, head.file),
    };
  }

  #indexes(top: TopRow, file: string): number[] {
    return this.fields.map((field) => {
      const index = cellIndex(top.cells, field, file);
      if (index >= top.cells.length) throw new UsageError(unknownField(field, file, top.cells));
      return index;
    });
  }

  #takeAll(cells: readonly string[]): void {
    for (const column of this.columns) this.#rows.untrack(column);
    this.fields = distinctNames(cells);
    this.#mostRows = clamp(Math.floor(WHOLE_ROW_BYTES / Span.size / cells.length), 1, BATCH_ROWS);
    this.columns = this.fields.map((_, index) =>
      this.#rows.track(this.#wholeRows! + index * Span.size * this.#mostRows),
    );
    this.#select([...cells.keys()], cells.length);
  }

  /** With a `width`, a row that has more cells is bad. */
  #select(cells: number[], width?: number): void {
    this.#width = width;
    this.#cutter.select({ separator: this.#separator, width, dropsBlank: true }, cells, this.columns);
  }

  frame = (start: Address, end: Address, atEnd: boolean, most: number) =>
    this.#cutter.frame(start, end, atEnd, Math.min(most, this.#mostRows));

  scan(count: number): void {
    this.#cutter.finish(count);
  }

  reason(verdict: number): string {
    if (verdict !== BAD) return "a quoted cell is not closed, or text follows its closing quote";
    const top = this.#spec.noHeader ? "the first row" : "the header";
    return `more cells than the ${this.#width} of ${top} (a cell that holds ${JSON.stringify(this.#separator)} needs quotes, and a title is passed over only when fields are named)`;
  }

  /**
   * A quote with a separator on one side only must open or close a cell. The number of quotes before the first such
   * one tells whether the line at `start` is within a cell.
   */
  guessStart(start: Address, end: Address): Address {
    if (!this.hasQuotedLines) return start;
    const near = bytes.subarray(start, Math.min(end, start + GUESS_BYTES));
    const separator = this.#separator.charCodeAt(0);
    const isEdge = (at: number) => at < 0 || near[at] === separator || near[at] === LF || near[at] === CR;
    let quoted = false;
    for (let at = near.indexOf(QUOTE), odd = false; at >= 0; at = near.indexOf(QUOTE, at + 1), odd = !odd) {
      if (near[at - 1] === QUOTE || near[at + 1] === QUOTE || isEdge(at - 1) === isEdge(at + 1)) continue;
      quoted = isEdge(at + 1) !== odd;
      break;
    }
    if (!quoted) return start;
    for (let at = 0; at < near.length; at++) {
      if (near[at] === QUOTE) quoted = !quoted;
      else if (!quoted && near[at] === LF) return start + at + 1;
    }
    return start;
  }
}

/** Returns the function that makes a scanner for tables with that syntax. */
export function tableScanner(syntax: CellSyntax): (rows: Rows, wanted: Wanted, spec: ReadSpec) => Scanner {
  return (rows, wanted, spec) => new SeparatedScanner(rows, wanted, spec, syntax);
}
