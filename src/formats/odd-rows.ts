// Picks out the rows of a table that are no ordinary records: comments, the header again, totals, and short rows.
import { InputError } from "../core/errors.ts";
import { excerpt } from "../core/wording.ts";
import { cellEnd, cellStart, cellText } from "../kernels/columns.ts";
import { type Address, COMMENT, KEEP, NAME_TABLE_BYTES, SHORT_ROW, VERDICTS } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate } from "../kernels/memory.ts";
import type { CellCutter, RowShape } from "./cell-cutter.ts";
import { kindOf } from "./cell-kind.ts";
import { COMMENT_MARK } from "./detect.ts";
import type { Framed } from "./framing.ts";
import { DROP, judge, RECORDS, type Rows } from "./rows.ts";
import type { Head } from "./scanner.ts";
import { looseName } from "./spec.ts";
import type { TopRow } from "./table-head.ts";

/** Verdicts that follow those of the kernel. `sift` leaves none but TOTALS, which is a bad record. */
const HEADER_AGAIN = SHORT_ROW + 1;
const HEADER_REORDERED = SHORT_ROW + 2;
export const TOTALS = SHORT_ROW + 3;

const TOTALS_LABEL = /^(?:(?:grand\s+)?totals?|sum)\s*:?$/;
/** Spares most rows the cutting of their cells. */
const MAY_HAVE_LABEL = /^\W*(?:grand|total|sum)/i;
/** Spares most of them being decoded. */
const BEGINS_NO_LABEL = /[^\Wgts]/i;

/** The names in a row, without empty cells at its end. */
function namesIn(cells: readonly string[]): string[] {
  const names = cells.map(looseName).with(0, looseName(cells[0].replace(COMMENT_MARK, "")));
  return names.slice(0, names.findLastIndex(Boolean) + 1);
}

export class OddRows {
  readonly #rows: Rows;
  readonly #cutter: CellCutter;
  readonly #nameTable = allocate(2 * NAME_TABLE_BYTES);
  #shape!: RowShape;
  /** The header, if a row that equals it can't well be a record. */
  #header: { cells: string[]; names: string[] } | undefined;

  constructor(rows: Rows, cutter: CellCutter) {
    this.#rows = rows;
    this.#cutter = cutter;
  }

  open(shape: RowShape, header: TopRow | undefined): void {
    this.#shape = shape;
    this.#header = undefined;
    if (this.#rows.spec.asIs || !header?.cells.some((cell) => kindOf(cell) === "text")) return;
    this.#header = { cells: header.cells, names: namesIn(header.cells) };
    kernel.learnNames(this.#nameTable, header.start, header.end, shape.separator.charCodeAt(0));
  }

  /**
   * Judges the framed rows. A row that may hold totals is kept back, with those after it, until enough has been read
   * to tell whether it is the last.
   */
  mark(framed: Framed, rest: Head): Framed {
    if (this.#rows.spec.asIs) return framed;
    const { count } = framed;
    const separator = this.#shape.separator.charCodeAt(0);
    const tableEnds: number[] = [];
    for (let row = 0; this.#header && (row = kernel.findNames(this.#nameTable, row, count, separator)) < count; row++) {
      const verdict = this.#headerVerdict(cellStart(RECORDS, row), cellEnd(RECORDS, row));
      if (verdict) judge(row, verdict);
      if (verdict) tableEnds.push(row);
    }
    for (const end of tableEnds) {
      const totals = this.#totalsBefore(end);
      if (totals >= 0) judge(totals, TOTALS);
    }
    const totals = this.#totalsBefore(count);
    if (totals < 0) return framed;
    const isLast = this.#endsTable(rest);
    if (isLast) judge(totals, TOTALS);
    return isLast === undefined ? { count: totals, next: cellStart(RECORDS, totals) } : framed;
  }

  /** Counts what is left out or short among the rows that are this task's, and settles their verdicts. */
  sift(count: number): void {
    if (kernel.allKept(count)) return;
    const counts = new Uint32Array(TOTALS + 1);
    for (let row = 0; row < count; row++) {
      const verdict = bytes[VERDICTS + row];
      counts[verdict]++;
      if (verdict === HEADER_REORDERED) throw this.#reordered(row);
      if (verdict === SHORT_ROW) judge(row, KEEP);
      if (verdict === COMMENT || verdict === HEADER_AGAIN) judge(row, DROP);
    }
    this.#rows.tally("left out {comment line}; --as-is keeps such lines", counts[COMMENT]);
    this.#rows.tally("left out {repeated header}; --as-is keeps such rows", counts[HEADER_AGAIN]);
    this.#rows.tally("{row} had too few cells; the rest count as missing", counts[SHORT_ROW]);
  }

  #reordered(row: number): InputError {
    return new InputError(
      `${this.#rows.file} has its header again, with the names in another order\n  ${excerpt(cellText(RECORDS, row))}\n` +
        "Give the tables as separate files. If that row is a record, add --as-is.",
    );
  }

  #cellsOf(start: Address, end: Address): string[] {
    return this.#cutter.readRow({ end, atEnd: true }, kernel.afterByteOrderMark(start, end), this.#shape)!.cells;
  }

  #headerVerdict(start: Address, end: Address): number | undefined {
    if (!this.#header) return undefined;
    const own = this.#header.names;
    const cells = this.#cellsOf(start, end);
    // In a list of words, one that resembles the header is likely enough.
    if (own.length === 1) return String(cells) === String(this.#header.cells) ? HEADER_AGAIN : undefined;
    const names = namesIn(cells);
    const equals = (a: string[], b: string[]) => a.length === b.length && a.every((name, index) => name === b[index]);
    if (equals(names, own)) return HEADER_AGAIN;
    return equals(names.toSorted(), own.toSorted()) ? HEADER_REORDERED : undefined;
  }

  /** Whether a row can follow the last one of a table: it is empty, a comment, or a note without a separator. */
  #isAfterword(verdict: number, start: Address, end: Address): boolean {
    if (verdict === SHORT_ROW) return !bytes.subarray(start, end).includes(this.#shape.separator);
    return verdict === DROP || verdict === COMMENT;
  }

  /** The last row before `end`, if it is labelled as totals. Otherwise -1. */
  #totalsBefore(end: number): number {
    let row = end - 1;
    while (row >= 0 && this.#isAfterword(bytes[VERDICTS + row], cellStart(RECORDS, row), cellEnd(RECORDS, row))) row--;
    if (row < 0 || (bytes[VERDICTS + row] !== KEEP && bytes[VERDICTS + row] !== SHORT_ROW)) return -1;
    if (BEGINS_NO_LABEL.test(String.fromCharCode(bytes[cellStart(RECORDS, row)]))) return -1;
    if (!MAY_HAVE_LABEL.test(cellText(RECORDS, row))) return -1;
    const names = this.#cellsOf(cellStart(RECORDS, row), cellEnd(RECORDS, row)).map(looseName);
    return names.length > 1 && TOTALS_LABEL.test(names.find(Boolean)!) ? row : -1;
  }

  /** Whether no more records come before the input's end or the next header. Nothing if more must be read to tell. */
  #endsTable(rest: Head): boolean | undefined {
    for (let { start } = rest; start < rest.end;) {
      const row = this.#cutter.judgeRow(rest, start);
      if (!row) return undefined;
      if (this.#headerVerdict(start, row.end)) return true;
      if (!this.#isAfterword(row.verdict, start, row.end)) return false;
      start = row.next;
    }
    return rest.atEnd || undefined;
  }
}
