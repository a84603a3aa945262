// The exact sum of the few terms that one cell has, as in 1m30s. It is kept as a byte for each decimal digit.
import { DOT, ZERO } from "./bytes";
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
