import { isUtf8 } from "node:buffer";
import { RECORD_FIELD } from "../formats/spec.ts";
import { cellBytes, cellEnd, cellLength, cellStart, cellText, copyColumn, setCellText } from "../kernels/columns.ts";
import { type Column, Span } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { borrowAligned } from "../kernels/memory.ts";

/**
 * The cells as valid UTF-8, which JavaScript needs. The reader has checked every field but `_record`, which may have any
 * bytes. There, what is not valid becomes U+FFFD in a copy.
 */
export function decodable(field: string, cells: Column, count: number): Column {
  if (field !== RECORD_FIELD) return cells;
  let [first, last] = [0, count - 1];
  while (first < last && cellLength(cells, first) === 0) first++;
  while (first < last && cellLength(cells, last) === 0) last--;
  // Records lie in order, so one look at all their bytes mostly settles it.
  if (count === 0 || isUtf8(bytes.subarray(cellStart(cells, first), cellEnd(cells, last)))) return cells;
  const copy = borrowAligned(Span.size * count);
  copyColumn(copy, cells, count);
  kernel.keepScratch(copy + Span.size * count);
  for (let row = first; row <= last; row++)
    if (!isUtf8(cellBytes(cells, row))) setCellText(copy, row, cellText(cells, row));
  return copy;
}
