// The map side of Hadoop Streaming's `-reducer aggregate`, for the types LongValueSum, LongValueMax and LongValueMin.
//
// A key's values are folded to a state: LF, then a 64-bit integer. No value that was cut from a line has an LF, so the
// reducer can tell a state from text.
import { COLON, isDigit, LF, MINUS, setSpan, spanAt, ZERO } from "./bytes";

export const LONG_STATE_MARK: u32 = LF;
export const LONG_STATE_BYTES: u32 = 9;

/** One row that can be folded. */
@unmanaged
export class LongValue {
  value: i64;
  /** The end of its type's name: one of the three below. */
  ending: u32;
}

// The names in lower case, as little-endian words: "longvalu", then "esum", "emax" or "emin".
const NAME_START: u64 = 0x756c6176676e6f6c;
const SUM: u32 = 0x6d757365;
const MAX: u32 = 0x78616d65;
const MIN: u32 = 0x6e696d65;
const NAME_BYTES: u32 = 12;
const LOWER_CASE_BITS: u64 = 0x2020202020202020;
/** So many digits always fit in 64 bits. */
const MOST_DIGITS: u32 = 18;

// @inline
function longValueAt(longs: usize, row: u32): LongValue {
  return changetype<LongValue>(longs + row * offsetof<LongValue>());
}

// @inline
function readType(key: usize, length: u32, into: LongValue): bool {
  if (length <= NAME_BYTES || load<u8>(key + NAME_BYTES) != COLON) return false;
  const ending = load<u32>(key, sizeof<u64>()) | u32(LOWER_CASE_BITS);
  into.ending = ending;
  return (load<u64>(key) | LOWER_CASE_BITS) == NAME_START && (ending == SUM || ending == MAX || ending == MIN);
}

// @inline
function readValue(start: usize, end: usize, into: LongValue): bool {
  const isNegative = load<u8>(start) == MINUS;
  let at = start + usize(isNegative);
  if (at >= end || end - at > MOST_DIGITS) return false;
  let value: i64 = 0;
  for (; at < end; at++) {
    if (!isDigit(load<u8>(at))) return false;
    value = 10 * value + i64(load<u8>(at) - ZERO);
  }
  into.value = isNegative ? -value : value;
  return true;
}

/**
 * Sorts a batch's rows into those that can be folded, whose number it returns, and the others, which the reducer will
 * read or refuse. `tableKeys` are the keys as they go into the table. Both kinds keep their order.
 */
export function separateLongs(
  keys: usize,
  tableKeys: usize,
  values: usize,
  count: u32,
  longKeys: usize,
  longs: usize,
  otherKeys: usize,
  otherValues: usize,
): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = spanAt(keys, row);
    const tableKey = spanAt(tableKeys, row);
    const value = spanAt(values, row);
    const long = longValueAt(longs, found);
    if (readType(key.start, key.length, long) && readValue(value.start, value.start + value.length, long)) {
      setSpan(longKeys, found++, tableKey.start, tableKey.start + tableKey.length);
    } else {
      setSpan(otherKeys, row - found, tableKey.start, tableKey.start + tableKey.length);
      setSpan(otherValues, row - found, value.start, value.start + value.length);
    }
  }
  return found;
}

/** `states` has the address of each row's state. A new one is all zeros. Sums wrap, as in Java. */
export function foldLongs(states: usize, longs: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = load<usize>(states + row * sizeof<usize>());
    const long = longValueAt(longs, row);
    const before = load<i64>(state, 1);
    let result = long.value;
    if (load<u8>(state) == 0) store<u8>(state, LONG_STATE_MARK);
    else if (long.ending == SUM) result += before;
    else result = long.ending == MAX ? max(result, before) : min(result, before);
    store<i64>(state, result, 1);
  }
}
