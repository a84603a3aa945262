// Writes a double as JavaScript does: with the fewest digits that tell it from its neighbours.
import { DOT, MINUS, setSpan, ZERO } from "./bytes";
import { writeInteger } from "./decimal-text";
import { borrowScratch, keepScratch } from "./scratch";

const MANTISSA_BITS: u64 = 52;
const EXPONENT_BIAS: u64 = 1023;
/** Below this, ten times a fraction does not fit 64 bits. From the other on, not every integer is a double. */
const LEAST_FRACTION: f64 = 1.0 / 128;
const PAST_EXACT: f64 = 9007199254740992;
/** A sign, the digits and a point, with what `writeInteger` writes past its end. */
const MOST_BYTES: u32 = 32;

/** Steele and White's method. The fraction is `rest / 2^bits`, and any text within `1 / 2^bits` of it would do. */
function writePlaces(to: usize, rest: u64, bits: u64): usize {
  const one: u64 = 1 << bits;
  for (let margin: u64 = 10, isDone = false; !isDone; margin *= 10) {
    const digit = (rest * 10) >> bits;
    rest = (rest * 10) & (one - 1);
    const mayRoundDown = rest < margin;
    const mayRoundUp = rest + margin > one;
    // Of two digits that are equally near, the even one is taken.
    const roundsUp = mayRoundUp && (!mayRoundDown || 2 * rest + (digit & 1) > one);
    store<u8>(to++, ZERO + u8(digit) + u8(roundsUp));
    isDone = mayRoundDown || mayRoundUp;
  }
  return to;
}

/** Returns the end of the text, or 0 for a number that is very large or small, which is left to the caller. */
export function writeDouble(to: usize, value: f64): usize {
  const size = abs(value);
  if (!(size < PAST_EXACT) || (size < LEAST_FRACTION && size != 0)) return 0;
  if (value < 0) store<u8>(to++, MINUS);
  to = writeInteger(to, u64(size), 1);
  if (size == floor(size)) return to;
  store<u8>(to, DOT);
  const raw = reinterpret<u64>(size);
  // One more bit than the double has after its point, since the margin is half of its last.
  const bits = EXPONENT_BIAS + MANTISSA_BITS + 1 - (raw >> MANTISSA_BITS);
  const hiddenBit: u64 = 1 << MANTISSA_BITS;
  const scaled = ((raw & (hiddenBit - 1)) | hiddenBit) << 1;
  return writePlaces(to + 1, scaled & ((u64(1) << bits) - 1), bits);
}

/**
 * From `row` on, gives each row the text of its double, in scratch. A row with NaN keeps its cell. Returns the first row
 * that `writeDouble` leaves to the caller.
 */
export function setDoubleCells(column: usize, row: u32, count: u32, doubles: usize): u32 {
  let start = borrowScratch(MOST_BYTES * (count - row));
  for (; row < count; row++) {
    const value = load<f64>(doubles + (row << 3));
    if (isNaN(value)) continue;
    const end = writeDouble(start, value);
    if (end == 0) break;
    setSpan(column, row, start, end);
    start = end;
  }
  keepScratch(start);
  return row;
}
