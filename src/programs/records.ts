import { cellLength, cellStart } from "../kernels/columns.ts";
import type { Column } from "../kernels/exports.ts";
import type { RowWriter } from "../output/row-writer.ts";

/** Writes each cell of the column as a row. */
export function writeRecords(out: RowWriter, column: Column, count: number): void {
  if (out.style === "text") return out.lines(column, count);
  for (let row = 0; row < count; row++) {
    out.bytes(cellStart(column, row), cellLength(column, row));
    out.endRow();
  }
}
