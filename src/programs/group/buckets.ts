import { timeField } from "../../formats/times.ts";
import { cellLength, cellStart, setCell, setCellText } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { BatchValues } from "./batch-values.ts";

/** A column with the start of each time's bucket, as text. */
export function timeBuckets(batch: BatchValues, field: string, bucketMs: number): Column {
  const { rows } = batch;
  const column = allocateColumn();
  const { values, parse } = timeField(rows, field);
  batch.addParser(() => {
    if (!parse()) return false;
    // Logs are nearly in time order, so a bucket's text mostly serves the next row too.
    let previous = NaN;
    for (let row = 0; row < rows.count; row++) {
      const bucket = Number.isNaN(values[row]) ? NaN : rows.zone.bucketStart(values[row], bucketMs);
      if (bucket === previous) setCell(column, row, cellStart(column, row - 1), cellLength(column, row - 1));
      else setCellText(column, row, Number.isNaN(bucket) ? "" : new Date(bucket).toISOString().replace(".000Z", "Z"));
      previous = bucket;
    }
    return true;
  });
  return column;
}
