// Tables of separated values: csv, tsv, and the handover between two steps.
import { UsageError } from "../core/errors.ts";
import { MAX_COLUMNS } from "../core/limits.ts";
import { clamp, KIB } from "../core/units.ts";
import { unknownField } from "../core/wording.ts";
import { copyColumn } from "../kernels/columns.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { bytes, kernel, words } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS } from "../kernels/memory.ts";
import { cellIndex, checkText, findHeader, headerNotice, type TopRow } from "./header.ts";
import { BAD, type Rows, UNWANTED } from "./rows.ts";
import { clearColumns, type Head, type Header, type Scanner, type Wanted } from "./scanner.ts";
import { isPosition, looseName, type ReadSpec } from "./spec.ts";

const QUOTE = 0x22;
const LF = 0x0a;
const CR = 0x0d;
const DIALECT_BYTES = 24;
/** Whole rows of a wide table come in smaller batches, so that all their columns fit in this. */
const WHOLE_ROW_BYTES = 16 * MAX_COLUMNS;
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
  readonly #dialect = allocate(DIALECT_BYTES + 4 * 2 * MAX_COLUMNS);
  readonly #wholeRows: Address | undefined;
  #separator = "\t";
  #width = 0;
  #mostRows = BATCH_ROWS;
  /** Columns of fields that name a cell which another field has taken, each with that field's column. */
  #twins: [Column, Column][] = [];

  constructor(rows: Rows, wanted: Wanted, spec: ReadSpec) {
    this.#rows = rows;
    this.#spec = spec;
    this.hasQuotedLines = spec.format === "csv";
    this.fields = wanted === "all" ? [] : wanted;
    this.#wholeRows = wanted === "all" ? allocate(WHOLE_ROW_BYTES) : undefined;
    this.columns = this.fields.map((field) => rows.field(field));
    const named = this.fields.find((field) => !isPosition(field));
    if (spec.noHeader && named !== undefined)
      throw new UsageError(`with --no-header the fields are 1, 2, 3, …, not "${named}"`);
  }

  open(head: Head): Header | undefined {
    const { format, noHeader, headerHas } = this.#spec;
    const positions = () => this.fields.map((field) => Number(field) - 1);
    if (format === "handover") {
      this.#aim(positions(), 0, false);
      return { dataStart: head.start };
    }
    const named = this.#wholeRows ? (headerHas ? [headerHas] : []) : this.fields.filter((field) => !isPosition(field));
    const top = findHeader(head, named, this.#spec);
    if (top === "more") return undefined;
    if (top === "empty") return { dataStart: head.end };
    this.#separator = top.separator;
    if (this.#wholeRows) {
      if (!noHeader) checkText(top, head.file);
      this.#takeAll(noHeader ? top.cells.map(() => "") : top.cells);
    } else if (noHeader) this.#aim(positions(), 0, false);
    else this.#aim(this.#indexes(top, head.file), top.cells.length, true);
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
    this.#mostRows = clamp(Math.floor(WHOLE_ROW_BYTES / 8 / cells.length), 1, BATCH_ROWS);
    this.columns = this.fields.map((_, index) => this.#rows.track(this.#wholeRows! + index * 8 * this.#mostRows));
    this.#aim([...cells.keys()], cells.length, true);
  }

  /** Points the kernel at the column for each cell. */
  #aim(indexes: number[], width: number, strict: boolean): void {
    const targets = (this.#dialect + DIALECT_BYTES) >> 2;
    const { format } = this.#spec;
    this.#width = indexes.reduce((most, index) => Math.max(most, index + 1), width);
    const dialect = [
      this.#separator.charCodeAt(0),
      format === "csv",
      strict,
      format !== "handover",
      this.#width,
      targets << 2,
    ];
    words.set(dialect.map(Number), this.#dialect >> 2);
    words.fill(UNWANTED, targets, targets + this.#width);
    this.#twins = [];
    indexes.forEach((cell, field) => {
      if (words[targets + cell] === UNWANTED) words[targets + cell] = this.columns[field];
      else this.#twins.push([this.columns[field], words[targets + cell]]);
    });
  }

  frame = (start: Address, end: Address, atEnd: boolean, most: number) => {
    clearColumns(this.columns, this.#mostRows);
    const count = kernel.scanSeparated(this.#dialect, start, end, atEnd, Math.min(most, this.#mostRows));
    return { count, next: kernel.framedEnd() };
  };

  scan(count: number): void {
    for (const [twin, original] of this.#twins) copyColumn(twin, original, count);
    if (this.#spec.format !== "csv") for (const column of this.columns) kernel.unescapeColumn(column, count);
  }

  reason(verdict: number): string {
    if (verdict !== BAD) return "a quoted cell is not closed, or text follows its closing quote";
    const top = this.#spec.noHeader ? "the first row" : "the header";
    return `more cells than the ${this.#width} of ${top} (a cell that holds ${JSON.stringify(this.#separator)} needs quotes, and a title is passed over only when fields are named)`;
  }

  /**
   * A quote with a separator on one side only is plainly an opening or a closing one. Counting quotes back from the
   * first such tells whether the line at `start` is within a cell.
   */
  guessStart(start: Address, end: Address): Address {
    if (this.#spec.format !== "csv") return start;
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

export function separatedScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  return new SeparatedScanner(rows, wanted, spec);
}
