// Runs of NULs, as a log has at its top when it was cut under a writer that does not append.
import { spanAt } from "./bytes";
import { RECORDS } from "./rows";

/** Where the run of NULs that begins at `at` ends. */
export function endOfNuls(at: usize, end: usize): usize {
  while (at + 32 <= end && !v128.any_true(v128.or(v128.load(at), v128.load(at, 16)))) at += 32;
  while (at < end && load<u8>(at) == 0) at++;
  return at;
}

/** How many of the batch's records come before the first that begins with `least` NULs. */
export function rowsBeforeHole(count: u32, least: u32): u32 {
  for (let row: u32 = 0; row < count; row++) {
    const record = spanAt(RECORDS, row);
    if (load<u8>(record.start) != 0 || record.length < least) continue;
    if (endOfNuls(record.start, record.start + least) == record.start + least) return row;
  }
  return count;
}
