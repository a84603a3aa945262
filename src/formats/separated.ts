// Tables of separated values: csv and tsv.
import { distinctNames } from "../core/distinct-names.ts";
import { UsageError } from "../core/errors.ts";
import { MAX_COLUMNS } from "../core/limits.ts";
import { clamp, KIB } from "../core/units.ts";
import { unknownField } from "../core/wording.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocate, allocateBytes, BATCH_ROWS } from "../kernels/memory.ts";
import { CellCutter, type CellSyntax } from "./cell-cutter.ts";
import { COMMENT_MARK } from "./detect.ts";
import type { Framed } from "./framing.ts";
import { cellIndex, checkText } from "./header.ts";
import { OddRows, TOTALS } from "./odd-rows.ts";
import { BAD, type Rows } from "./rows.ts";
import type { Head, Header, Scanner, Wanted } from "./scanner.ts";
import { cellAt, isPosition, looseName, type ReadSpec } from "./spec.ts";
import { HeadTooShort, latin1Of } from "./table-head.ts";
import { layoutOf, type TableLayout } from "./table-layout.ts";

const QUOTE = 0x22;
const LF = 0x0a;
const CR = 0x0d;
/** It is no comment, and ends where it does with any separator. */
const PLAIN_LINE = /^[^#"][^"]*\n$/;
/** Whole rows of a wide table come in smaller batches, so that all their columns fit in this. */
const WHOLE_ROW_BYTES = 2 * Span.size * MAX_COLUMNS;
/** While another format is read, its full batches are compacted in these columns too, and so past the last one. */
const OVERRUN_BYTES = BATCH_ROWS * Span.size;
const GUESS_BYTES = 64 * KIB;

/** Gives every column a name of its own: its number if it has none, added to it if the name is taken. */
function fieldNames(cells: readonly string[]): string[] {
  return distinctNames(cells.map((cell, index) => cell.trim() || String(index + 1)));
}

/** Whether a row is a header like that one, perhaps in another order or with a few other columns. */
function hasMostNames(cells: readonly string[], header: readonly string[]): boolean {
  const names = new Set(header.map(looseName).filter(Boolean));
  const shared = new Set(
    cells.map((cell) => looseName(cell.replace(COMMENT_MARK, ""))).filter((name) => names.has(name)),
  );
  return 2 * shared.size > names.size;
}

class SeparatedScanner implements Scanner {
  fields: readonly string[];
  columns: Column[];
  hasQuotedLines: boolean;
  readonly #rows: Rows;
  readonly #spec: ReadSpec;
  readonly #syntax: CellSyntax;
  readonly #cutter = new CellCutter();
  readonly #oddRows: OddRows;
  readonly #wholeRows: Address | undefined;
  readonly #continuedTop: Omit<Head, "file"> | undefined;
  #layout: TableLayout | undefined;
  #mostRows = BATCH_ROWS;
  /** The last input's first line, if that alone settled the layout. Many small files mostly begin alike. */
  #settled: { line: string; row: Header["row"] } | undefined;

  constructor(rows: Rows, wanted: Wanted, spec: ReadSpec, syntax: CellSyntax) {
    this.#rows = rows;
    this.#spec = spec;
    this.#syntax = syntax;
    this.#oddRows = new OddRows(rows, this.#cutter);
    this.hasQuotedLines = syntax.quoting;
    this.fields = wanted === "all" ? [] : wanted;
    this.#wholeRows = wanted === "all" ? allocate(WHOLE_ROW_BYTES + OVERRUN_BYTES) : undefined;
    this.columns = this.fields.map((field) => rows.field(field));
    if (spec.continuesTop !== undefined) {
      const [start, length] = allocateBytes(`${spec.continuesTop}\0`);
      this.#continuedTop = { start, end: start + length - 1, atEnd: true };
    }
    const named = this.fields.find((field) => !isPosition(field));
    if (spec.noHeader && named !== undefined)
      throw new UsageError(`with --no-header the fields are 1, 2, 3, …, not "${named}"`);
  }

  get sureFieldCount(): number | undefined {
    return this.#layout?.shape.leastCells;
  }

  open(head: Head): Header | undefined {
    try {
      return this.#continueTable(head) ?? this.#readTop(head);
    } catch (error) {
      if (error instanceof HeadTooShort) return undefined;
      throw error;
    }
  }

  /** Opens a later part under the header of the first. Nothing if the first part has no header, or this one has. */
  #continueTable(head: Head): Header | undefined {
    if (!this.#continuedTop) return undefined;
    const top = { ...this.#continuedTop, file: head.file };
    // What there is to say of that top is said of the first part.
    const takeBack = this.#rows.savedReports();
    try {
      this.#settled = undefined;
      const { row } = this.#readTop(top, head);
      if (this.#layout?.header?.start !== top.start) return undefined;
      const own = head.start < head.end ? this.#cutter.readRow(head, head.start, this.#layout.shape) : { cells: [] };
      if (!own) throw new HeadTooShort();
      return hasMostNames(own.cells, this.#layout.header.cells) ? undefined : { dataStart: head.start, row };
    } finally {
      this.#settled = undefined;
      takeBack();
    }
  }

  /** `laterPart` has the rows, if `head` only lends them its header. It may throw `HeadTooShort`. */
  #readTop(head: Head, laterPart?: Head): Header {
    const settled = this.#settled;
    if (
      settled &&
      latin1Of({ start: head.start, end: Math.min(head.end, head.start + settled.line.length) }) === settled.line
    ) {
      this.#rows.top.separator = this.#layout!.shape.separator;
      return { dataStart: head.start + settled.line.length, row: settled.row };
    }
    this.#settled = undefined;
    const { headerHas, foundFields } = this.#spec;
    const takesAll = Boolean(this.#wholeRows || foundFields);
    const asked = takesAll ? (headerHas ? [headerHas] : []) : this.fields;
    this.#layout = layoutOf(head, asked, this.#rows, this.#syntax, this.#cutter, laterPart);
    if (!this.#layout) return { dataStart: head.end };
    const { shape, header, dataStart } = this.#layout;
    const names = header?.cells ?? Array.from({ length: shape.width }, () => "");
    if (header && this.#wholeRows) checkText(header, head.file);
    if (takesAll) shape.isStrict = true;
    const cells = this.#wholeRows ? this.#takeAll(names) : this.#indexes(names, head.file);
    this.#cutter.select(shape, cells, this.columns);
    this.#oddRows.open(shape, header);
    this.hasQuotedLines = shape.quoting;
    const row = header && { latin1: latin1Of(header), signature: names.map(looseName).join(shape.separator) };
    // Without named fields, or in tsv, the rows below have a say too.
    if (header?.start === head.start && !this.#syntax.escapes && !asked.every(isPosition)) {
      const line = latin1Of({ start: head.start, end: dataStart });
      if (PLAIN_LINE.test(line)) this.#settled = { line, row };
    }
    return { dataStart, row };
  }

  #indexes(names: readonly string[], file: string): number[] {
    if (this.#spec.noHeader) return this.fields.map(cellAt);
    const found = new Set(this.#spec.foundFields);
    const places = new Map(found.size > 0 ? fieldNames(names).map((name, index) => [name, index]) : []);
    return this.fields.map((field) => {
      if (found.has(field)) return places.get(field.trim()) ?? (isPosition(field) ? -1 : cellIndex(names, field, file));
      const index = cellIndex(names, field, file);
      if (index < 0 || index >= names.length) throw new UsageError(unknownField(field, file, fieldNames(names)));
      return index;
    });
  }

  /** Makes a field of every cell, and returns their numbers. */
  #takeAll(names: readonly string[]): number[] {
    for (const column of this.columns) this.#rows.untrack(column);
    this.fields = fieldNames(names);
    this.#mostRows = clamp(Math.floor(WHOLE_ROW_BYTES / Span.size / names.length), 1, BATCH_ROWS);
    this.columns = this.fields.map((_, index) =>
      this.#rows.track(this.#wholeRows! + index * Span.size * this.#mostRows),
    );
    return [...names.keys()];
  }

  frame = (start: Address, end: Address, atEnd: boolean, most: number): Framed => {
    if (!this.#layout) return { count: 0, next: start };
    const framed = this.#cutter.frame(start, end, atEnd, Math.min(most, this.#mostRows));
    return this.#oddRows.mark(framed, { file: this.#rows.file, start: framed.next, end, atEnd });
  };

  sift(count: number): void {
    this.#oddRows.sift(count);
  }

  scan(count: number): void {
    this.#cutter.finish(count);
  }

  reason(verdict: number): string {
    const { shape, header } = this.#layout!;
    if (verdict === TOTALS)
      return "a last row of totals, which would count everything twice (if it is a record, add --as-is)";
    if (verdict !== BAD) {
      const advice = this.#syntax.quoting ? "" : " (if quotes are part of the text, add --tsv-style escaped or plain)";
      return `a quoted cell is not closed, or text follows its closing quote${advice}`;
    }
    const top = header ? "the header" : "the first row";
    return `more cells than the ${shape.width} of ${top} (a cell that holds ${JSON.stringify(shape.separator)} needs quotes; if the top row is a title, name a field or add --has-header)`;
  }

  /**
   * A quote with a separator on one side only must open or close a cell. The number of quotes before the first such
   * one tells whether the line at `start` is within a cell.
   */
  guessStart(start: Address, end: Address): Address {
    if (!this.#layout?.shape.quoting) return start;
    const near = bytes.subarray(start, Math.min(end, start + GUESS_BYTES));
    const separator = this.#layout.shape.separator.charCodeAt(0);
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
