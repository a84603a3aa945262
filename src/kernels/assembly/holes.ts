// Runs of NULs, as a log has at its top when it was cut under a writer that does not append.
import { spanAt } from "./bytes";
import { RECORDS } from "./rows";

/** Where the run of NULs that begins at `at` ends. */
export function endOfNuls(at: usize, end: usize): usize {
  while (at + 32 <= end && !v128.any_true(v128.or(v128.load(at), v128.load(at, 16)))) at += 32;
  while (at < end && load<u8>(at) == 0) at++;
  return at;
}

/** Below this mean length of a record, looking at all bytes is quicker than looking at each record's first. */
const SHORT_RECORD_BYTES: u32 = 32;

/** It looks up to 63 bytes past the end. */
// @inline
function mayHaveNul(at: usize, end: usize): bool {
  let least = i8x16.splat(1);
  for (; at < end; at += 64) {
    const front = i8x16.min_u(v128.load(at), v128.load(at, 16));
    least = i8x16.min_u(least, i8x16.min_u(front, i8x16.min_u(v128.load(at, 32), v128.load(at, 48))));
  }
  return !i8x16.all_true(least);
}

/** How many of the batch's records come before the first that begins with `least` NULs. */
export function rowsBeforeHole(count: u32, least: u32): u32 {
  if (count == 0) return 0;
  const first = spanAt(RECORDS, 0).start;
  const last = spanAt(RECORDS, count - 1).start;
  if (last - first < count * SHORT_RECORD_BYTES && !mayHaveNul(first, last + 1)) return count;
  for (let row: u32 = 0; row < count; row++) {
    const record = spanAt(RECORDS, row);
    if (load<u8>(record.start) != 0 || record.length < least) continue;
    if (endOfNuls(record.start, record.start + least) == record.start + least) return row;
  }
  return count;
}
