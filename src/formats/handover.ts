// The format between two steps: cells between tabs, with backslash escapes and no header. Every line is a record.
import { CellCutter } from "./cell-cutter.ts";
import type { Rows } from "./rows.ts";
import type { Scanner, Wanted } from "./scanner.ts";
import { cellAt } from "./spec.ts";

export function handoverScanner(rows: Rows, wanted: Wanted): Scanner {
  const fields = wanted === "all" ? [] : wanted;
  const columns = fields.map((field) => rows.field(field));
  const cutter = new CellCutter();
  cutter.select({ separator: "\t", quoting: false, escapes: "always" }, fields.map(cellAt), columns);
  return {
    fields,
    columns,
    frame: (start, end, atEnd, most) => cutter.frame(start, end, atEnd, most),
    scan: (count) => cutter.finish(count),
    reason: () => "",
  };
}
