// Takes whole records through the shuffle and writes them: as they were read, or as a cell for each of their `fields`.
import { RECORDS, type Rows } from "../formats/rows.ts";
import { cellLength, cellStart, type Piece } from "../kernels/columns.ts";
import { type Address, type Column, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocate, allocateColumn, allocateWords } from "../kernels/memory.ts";
import { columnsWriter } from "../output/columns-writer.ts";
import type { RowWriter } from "../output/row-writer.ts";

/** Writes each cell of the column as a row. */
export function writeRecords(out: RowWriter, column: Column, count: number): void {
  if (out.style === "text") return out.lines(column, count);
  for (let row = 0; row < count; row++) {
    out.bytes(cellStart(column, row), cellLength(column, row));
    out.endRow();
  }
}

/** The pieces of a value that carries a record. */
export function recordPieces(rows: Rows, fields: readonly string[]): Piece[] {
  if (fields.length === 0) return [{ column: RECORDS }];
  return fields.map((field) => ({ column: rows.field(field), delimited: true }));
}

/** Returns a function that writes the records in a column of such values. */
export function recordsWriter(out: RowWriter, { length }: readonly string[]): (values: Column, count: number) => void {
  if (length === 0) return (values, count) => writeRecords(out, values, count);
  const cells = allocate(length * Span.size);
  const columns = Array.from({ length }, allocateColumn);
  const list = allocateWords(columns);
  const write = columnsWriter(out, columns);
  return (values, count) => {
    kernel.splitColumns(values, count, list, length, cells);
    write(count);
  };
}

/** Returns a function that adds one such value to the open row. */
export function recordWriter(out: RowWriter, { length }: readonly string[]): (start: Address, end: Address) => void {
  if (length === 0) return (start, end) => out.bytes(start, end - start);
  const cells = allocate(length * Span.size);
  return (start, end) => {
    kernel.splitKey(start, end, length, cells);
    for (let at = 0; at < length; at++) out.bytes(cellStart(cells, at), cellLength(cells, at));
  };
}
