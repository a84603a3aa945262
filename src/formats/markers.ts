// Where a number or a time is needed, markers such as `-` and `NA` are missing values.
import { type Column, Span } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn, BATCH_ROWS } from "../kernels/memory.ts";
import type { Rows } from "./rows.ts";

/** Which cells of each field have been counted. Several parsers may read a field, and each may run several times. */
const COUNTED = new WeakMap<Rows, Map<string, Column>>();

function countedCells(rows: Rows, field: string): Column {
  const byField = COUNTED.get(rows) ?? new Map<string, Column>();
  COUNTED.set(rows, byField);
  if (!byField.has(field)) {
    byField.set(field, allocateColumn());
    kernel.clearBytes(byField.get(field)!, BATCH_ROWS * Span.size);
  }
  return byField.get(field)!;
}

/** Returns a function that gives a copy of `cells` in which the markers are empty, and counts them for a notice. */
export function markerBlanker(rows: Rows, field: string, cells: Column): () => Column {
  const blanked = allocateColumn();
  const counted = countedCells(rows, field);
  const sentence = `read {value} of ${field} as missing (NA, N/A, null, None or NaN)`;
  return () => {
    rows.tally(sentence, kernel.blankMarkers(cells, rows.count, blanked, rows.track(counted), rows.batch));
    return blanked;
  };
}
