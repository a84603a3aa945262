// The exact sum of the few terms that one cell has, as in 1m30s. It is kept as a byte for each decimal digit.
import { copy, DOT, maskOfFirst, VECTOR_BYTES, ZERO } from "./bytes";
import { numeral } from "./number";

/** A term's digits lie within this many places of the point. */
const MAX_PLACES = 60;
/** Digits on each side of the point. It leaves room for a factor of 18 digits, and for carries. */
const SIDE = 96;
/** The most that `writeTerms` writes. */
export const MAX_SUM_BYTES: u32 = 2 * SIDE + 1;

/** The digit of the ones. Higher ones follow it. All are 0 between two sums. */
const ONES: usize = memory.data(2 * SIDE, 16) + SIDE;
/** The digits that are in use. */
let lowest: usize = ONES;
let highest: usize = ONES;

/** Adds `numeral` times `factor` times ten to the `power`, without its sign. Returns false if it is out of range. */
export function addTerm(factor: u64, power: i32): bool {
  const first = numeral.digits;
  let at = numeral.digitsEnd;
  if (at == first) return true;
  let place = numeral.magnitude + power;
  if (place > MAX_PLACES) return false;
  for (let digit = first; digit < at; digit++) place -= i32(load<u8>(digit) != DOT);
  if (place < -MAX_PLACES) return false;

  let to = ONES + place;
  lowest = min(lowest, to);
  for (let carry: u64 = 0; at > first || carry != 0; to++) {
    if (at > first) {
      if (load<u8>(--at) == DOT) at--;
      carry += u64(load<u8>(at) - ZERO) * factor;
    }
    carry += load<u8>(to);
    const tens = carry / 10;
    store<u8>(to, carry - 10 * tens);
    carry = tens;
  }
  highest = max(highest, to - 1);
  return true;
}

/** Writes the sum with at least so many places, and starts a new one. Returns the end. */
export function writeTerms(to: usize, places: i32): usize {
  while (lowest < ONES && load<u8>(lowest) == 0) lowest++;
  const last = min(lowest, ONES - min(places, MAX_PLACES));
  for (let at = highest; at >= last; at--) {
    if (at == ONES - 1) store<u8>(to++, DOT);
    store<u8>(to++, load<u8>(at) + ZERO);
    store<u8>(at, 0);
  }
  lowest = highest = ONES;
  return to;
}

/** Where `writeShifted` lays out its digits. Zeros lie on both sides, as far as a point can move. */
const SHIFTED: usize = memory.data(6 * VECTOR_BYTES, 16) + 2 * VECTOR_BYTES;
memory.fill(SHIFTED - 2 * VECTOR_BYTES, ZERO, 6 * VECTOR_BYTES);

/**
 * Writes what `writeTerms` would for one term whose factor is 1, and whose power is at most 16 either way. Its text is
 * up to 16 bytes from `start` to `end`, and its whole part ends at `point`. Returns the end.
 */
// @inline
export function writeShifted(to: usize, start: usize, point: usize, end: usize, power: i32): usize {
  const whole = u32(point - start);
  const count = u32(end - start) - u32(point < end);
  const digits = v128.bitselect(v128.load(start), v128.load(start, 1), v128.load(maskOfFirst(whole)));
  v128.store(SHIFTED, v128.bitselect(digits, i8x16.splat(ZERO), v128.load(maskOfFirst(count))));
  const places = SHIFTED + whole + power;
  let first = min(SHIFTED, places - 1);
  let last = SHIFTED + count;
  while (load<u8>(first) == ZERO && first < places - 1) first++;
  while (last > places && load<u8>(last - 1) == ZERO) last--;
  to = copy(to, first, u32(places - first));
  if (last <= places) return to;
  store<u8>(to, DOT);
  return copy(to + 1, places, u32(last - places));
}
