import type { Rows } from "../../formats/rows.ts";
import type { TimeZone } from "../../formats/time-zone.ts";
import { type Parser, timeField } from "../../formats/typed-fields.ts";
import { cellLength, cellStart, setCell, setCellText } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { allocateColumn } from "../../kernels/memory.ts";

/** A column with the start of each time's bucket, as text, and the parser that fills it. */
export function timeBuckets(rows: Rows, field: string, bucketMs: number, zone: TimeZone): [Column, Parser] {
  const column = allocateColumn();
  const { values, parse } = timeField(rows, field, zone);
  const fill = () => {
    if (!parse()) return false;
    // Logs are nearly in time order, so a bucket's text mostly serves the next row too.
    let previous = NaN;
    for (let row = 0; row < rows.count; row++) {
      const bucket = Number.isNaN(values[row]) ? NaN : zone.bucketStart(values[row], bucketMs);
      if (bucket === previous) setCell(column, row, cellStart(column, row - 1), cellLength(column, row - 1));
      else setCellText(column, row, Number.isNaN(bucket) ? "" : new Date(bucket).toISOString().replace(".000Z", "Z"));
      previous = bucket;
    }
    return true;
  };
  return [column, fill];
}
