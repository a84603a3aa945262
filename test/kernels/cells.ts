import { RECORDS, Rows, clearVerdicts } from "../../src/formats/rows.ts";
import { copyColumn, setCellText } from "../../src/kernels/columns.ts";
import { resetMemory } from "../../src/kernels/memory.ts";

/** A fresh batch whose field `f` has these texts, side by side so that a kernel that reads too far meets the next. */
export function batchOf(texts: readonly string[]): Rows {
  resetMemory();
  clearVerdicts();
  const rows = new Rows({ format: "lines" });
  texts.forEach((text, row) => setCellText(rows.field("f"), row, text));
  rows.count = texts.length;
  copyColumn(RECORDS, rows.field("f"), rows.count);
  return rows;
}
