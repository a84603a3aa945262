// The batch of records that a scanner fills and the operators narrow down.
//
//   RECORDS    one span for each row: the record without its terminator
//   VERDICTS   one byte for each row: KEEP, DROP, or a scanner's own code for a bad record
//   columns    one span for each row and field; (0, 0) where the record lacks the field
import { compareBytes, spanAt } from "./bytes";

/** The most rows or pairs in a batch. */
export const BATCH_ROWS: u32 = 512;
/** The batch's records, without their terminators. */
export const RECORDS: usize = memory.data(BATCH_ROWS * 8, 16);
export const VERDICTS: usize = memory.data(BATCH_ROWS + 16, 16);
/** Scanners store the fields that nobody asked for here, which is cheaper than a branch. */
export const UNWANTED: usize = memory.data(BATCH_ROWS * 8, 16);

export const KEEP: u8 = 0;
export const DROP: u8 = 1;
/** Scanners may use the numbers above this for particular faults. */
export const BAD: u8 = 2;

// @inline
export function recordEnd(row: u32): usize {
  return spanAt(RECORDS, row).start + spanAt(RECORDS, row).length;
}

// @inline
export function judge(row: u32, verdict: u8): void {
  store<u8>(VERDICTS + row, verdict);
}

export function allKept(count: u32): bool {
  let marks: u64 = 0;
  let row: u32 = 0;
  let vectors = i8x16.splat(0);
  for (; row + 32 <= count; row += 32)
    vectors = v128.or(vectors, v128.or(v128.load(row, VERDICTS), v128.load(row, VERDICTS + 16)));
  for (; row < count; row += 8) marks |= load<u64>(VERDICTS + row);
  return marks == 0 && !v128.any_true(vectors);
}

/** Closes the gaps that rows with another verdict than KEEP leave in a column. Returns how many stay. */
export function compactColumn(column: usize, count: u32): u32 {
  let kept: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u64>(column + (kept << 3), load<u64>(column + (row << 3)));
    kept += u32(load<u8>(VERDICTS + row) == KEEP);
  }
  return kept;
}

export function hasField(column: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) if (spanAt(column, row).start != 0) return true;
  return false;
}

export function allFilled(column: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) if (spanAt(column, row).length == 0) return false;
  return true;
}

/** The bits of `accepted` in `compareCells`, which relies on their order. */
export const ACCEPTS_LESS: u32 = 1;
export const ACCEPTS_EQUAL: u32 = 2;
export const ACCEPTS_GREATER: u32 = 4;
/** Without this bit an empty cell meets no comparison. */
export const ACCEPTS_EMPTY: u32 = 8;

/** Compares each cell with the given bytes, and writes 1 to `met` if the outcome is an accepted one, else 0. */
export function compareCells(column: usize, count: u32, to: usize, length: u32, accepted: u32, met: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    const order = compareBytes(cell.start, cell.length, to, length);
    const relation = u32(order >= 0) + u32(order > 0);
    store<u8>(met + row, (accepted >> relation) & (u32(cell.length != 0) | (accepted / ACCEPTS_EMPTY)) & 1);
  }
}

export function dropUnmet(met: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++)
    if (load<u8>(VERDICTS + row) == KEEP) judge(row, load<u8>(met + row) ^ DROP);
}
