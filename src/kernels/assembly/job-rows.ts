// Writes those result rows of a job file that need none of its code: a text key alone, or with what its tallies give.
import { roundingError, Tally } from "./aggregate";
import { BACKSLASH, copy, LF, spanAt, TAB } from "./bytes";
import { MAX_NUMBER_BYTES } from "./decimal-text";
import { writeDouble } from "./double-text";
import { copyPlain } from "./escapes";
import { outcome } from "./outcome";
import { repeatsKey } from "./run";

/** The first byte of a key that is no plain text. UTF-8 never has it. */
export const TYPED_KEY: u8 = 0xff;
/** The first byte of a value that is a `Tally`. */
export const TALLY_MARK: u8 = 0;

export const COUNT_CELL: u8 = 0;
export const SUM_CELL: u8 = 1;
export const MEAN_CELL: u8 = 2;
export const MIN_CELL: u8 = 3;
export const MAX_CELL: u8 = 4;

@unmanaged
export class JobRows {
  keys: usize;
  values: usize;
  shared: usize;
  /** A byte for each cell after the key. With none, pairs must have no value. */
  cells: usize;
  cellCount: u32;
  /** Each pair gives a row, and not only the first of its key. */
  keepsRepeats: u32;
  /** A key with a backslash or a control character may need escapes. */
  hasEscapes: u32;
}

const TOTAL = changetype<Tally>(memory.data(offsetof<Tally>(), 8));

/** False if the total can't hold the sum exactly. */
// @inline
function addToTotal(value: f64): bool {
  const high = TOTAL.high + value;
  const error = roundingError(TOTAL.high, value, high);
  const low = TOTAL.low + error;
  const isExact = roundingError(TOTAL.low, error, low) == 0;
  TOTAL.high = high;
  TOTAL.low = low;
  return isExact;
}

/** False if a value is no tally, or the sum is not exact. A tally ends early where the job needs no more of it. */
// @inline
function mergeTallies(values: usize, row: u32, end: u32): bool {
  TOTAL.count = TOTAL.high = TOTAL.low = 0;
  TOTAL.least = Infinity;
  TOTAL.most = -Infinity;
  for (; row < end; row++) {
    const value = spanAt(values, row);
    if (value.length == 0 || load<u8>(value.start) != TALLY_MARK) return false;
    const tally = changetype<Tally>(value.start + 1);
    TOTAL.count += tally.count;
    if (value.length > offsetof<Tally>("low") && !(addToTotal(tally.high) && addToTotal(tally.low))) return false;
    if (value.length > offsetof<Tally>("most")) {
      TOTAL.least = min(TOTAL.least, tally.least);
      TOTAL.most = max(TOTAL.most, tally.most);
    }
  }
  return true;
}

// @inline
function cellValue(kind: u8): f64 {
  if (kind == COUNT_CELL) return TOTAL.count;
  if (kind == SUM_CELL) return TOTAL.high + TOTAL.low;
  if (kind == MEAN_CELL) return (TOTAL.high + TOTAL.low) / TOTAL.count;
  return kind == MIN_CELL ? TOTAL.least : TOTAL.most;
}

/** Writes the rows of the pairs from `row` up to `end`, which have one key. Returns where they end, or 0. */
// @inline
function writeGroup(to: usize, limit: usize, rows: JobRows, row: u32, end: u32): usize {
  const key = spanAt(rows.keys, row);
  if (key.length != 0 && load<u8>(key.start) == TYPED_KEY) return 0;
  if (rows.cellCount != 0 && !mergeTallies(rows.values, row, end)) return 0;
  do {
    if (to + key.length + rows.cellCount * MAX_NUMBER_BYTES >= limit) return 0;
    if (rows.cellCount == 0 && spanAt(rows.values, row).length != 0) return 0;
    if (!rows.hasEscapes) copy(to, key.start, key.length);
    else if (copyPlain(to, key.start, key.length, BACKSLASH, BACKSLASH) < key.length) return 0;
    to += key.length;
    for (let cell: u32 = 0; cell < rows.cellCount; cell++) {
      store<u8>(to, TAB);
      to = writeDouble(to + 1, cellValue(load<u8>(rows.cells + cell)));
      if (to == 0) return 0;
    }
    store<u8>(to++, LF);
  } while (rows.keepsRepeats && ++row < end);
  return to;
}

/**
 * From the group that begins at `row` on, writes tab-separated rows that end before `limit`. Stops at a group that it
 * can't write, and at the last, which may go on in the next batch. Returns that group's first row.
 */
export function packJobRows(to: usize, limit: usize, rows: JobRows, row: u32, count: u32): u32 {
  while (true) {
    let next = row + 1;
    while (next < count && repeatsKey(rows.shared, next)) next++;
    const end = next < count ? writeGroup(to, limit, rows, row, next) : 0;
    if (end == 0) break;
    to = end;
    row = next;
  }
  outcome.packedEnd = to;
  return row;
}
