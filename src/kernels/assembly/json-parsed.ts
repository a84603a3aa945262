// Remembers which JSON records of a batch had keys read by a parser. Each of the others fitted a skeleton, so it has
// the keys of the record that the skeleton was learned from.
import { setSpan, spanAt } from "./bytes";
import { BATCH_ROWS, KEEP, recordEnd, RECORDS, VERDICTS } from "./rows";

/** A byte for each row. */
const PARSED: usize = memory.data(BATCH_ROWS, 16);
/** Most jobs have no use for the notes. Unless this holds, they are not complete. */
export let isNoting = false;

/** Comes before `scanJson`. */
export function startNotingParsed(count: u32): void {
  isNoting = true;
  memory.fill(PARSED, 0, count);
}

/** `lines` is the column that is being scanned. */
// @inline
export function noteParsed(lines: usize, row: u32): void {
  if (lines == RECORDS) store<u8>(PARSED + row, 1);
}

/** After `scanJson`: lists the valid ones among those records in `column`, and returns their number. */
export function listParsedRecords(count: u32, column: usize): u32 {
  isNoting = false;
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    if (load<u8>(PARSED + row) && load<u8>(VERDICTS + row) == KEEP)
      setSpan(column, listed++, spanAt(RECORDS, row).start, recordEnd(row));
  }
  return listed;
}
