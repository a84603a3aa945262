// Exact sums of squares, for standard deviations.
import { Decimal, decimalAt, isPresent, isTooWide } from "./decimal";

/** Numbers are taken in units of 10^-SQUARED_PLACES. */
export const SQUARED_PLACES: u32 = 9;
const UNITS: i64 = 1_000_000_000;
/** Below this, a number's units fit in 63 bits. */
const MAX_WHOLE: i64 = 9_000_000_000;

/** A whole number of 192 bits, the lowest first. That has room for more squares than can be counted. */
@unmanaged
export class Squares {
  low: u64;
  middle: u64;
  high: u64;
}

// @inline
export function addWords(total: Squares, low: u64, middle: u64, high: u64): void {
  const lowSum = total.low + low;
  const middleSum = total.middle + middle;
  const carried = middleSum + u64(lowSum < low);
  total.high += high + u64(middleSum < middle) + u64(carried < middleSum);
  total.middle = carried;
  total.low = lowSum;
}

const WORD: f64 = 18446744073709551616.0;

/** No more than a few roundings off. */
export function nearSquares(total: Squares): f64 {
  return ((f64(total.high) * WORD + f64(total.middle)) * WORD + f64(total.low)) / f64(UNITS * UNITS);
}

/** The absolute value in units, or -1 if it has too many digits on either side of the point. */
// @inline
function unitsOf(value: Decimal): i64 {
  if (value.head >> 8 != 0 || value.fraction % UNITS != 0) return -1;
  return abs(value.whole) < MAX_WHOLE ? abs(value.whole * UNITS + value.fraction / UNITS) : -1;
}

/** Writes 1 to `picked` for each number that `addSquares` leaves out, and returns whether there is any. */
export function pickUnsquared(decimals: usize, count: u32, picked: usize): bool {
  let any = false;
  for (let row: u32 = 0; row < count; row++) {
    const isLeftOut = isTooWide(decimals, row) || unitsOf(decimalAt(decimals, row)) < 0;
    store<u8>(picked + row, isLeftOut);
    if (isLeftOut) any = true;
  }
  return any;
}

export function addSquares(states: usize, count: u32, offset: u32, decimals: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const value = decimalAt(decimals, row);
    const units = unitsOf(value);
    if (units < 0 || !isPresent(value)) continue;
    const upper = u64(units) >> 32;
    const lower = u64(u32(units));
    const mixed = 2 * upper * lower;
    const low = lower * lower + (mixed << 32);
    const middle = upper * upper + (mixed >> 32) + u64(low < mixed << 32);
    addWords(changetype<Squares>(load<usize>(states + (row << 2)) + offset), low, middle, 0);
  }
}
