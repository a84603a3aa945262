// Writes integers and exact decimals as text.
import { DOT, lesser, MINUS, ZERO } from "./bytes";
import { assign, BASE, Decimal, DIGITS, negate, PLACES } from "./decimal";
import { tenTo } from "./number";

/** No count or decimal takes more as text. */
export const MAX_NUMBER_BYTES: u32 = 64;
const EIGHT_DIGITS: u64 = 100_000_000;

/** A byte for each of eight digits, the first lowest. Each step halves all pieces at once, dividing by a multiplication. */
// @inline
function splitDigits(value: u64): u64 {
  const fours = (value * 109951163) >> 40;
  value = fours | ((value - fours * 10000) << 32);
  const twos = ((value * 10486) >> 20) & 0x0000007f0000007f;
  value = twos | ((value - twos * 100) << 16);
  const ones = ((value * 103) >> 10) & 0x000f000f000f000f;
  return ones | ((value - ones * 10) << 8);
}

/** Writes at least `width` digits, and returns the end. It may write up to seven bytes past that. */
export function writeInteger(to: usize, value: u64, width: u32): usize {
  if (value >= EIGHT_DIGITS || width > 8) {
    to = writeInteger(to, value / EIGHT_DIGITS, max<u32>(width, 9) - 8);
    value %= EIGHT_DIGITS;
    width = 8;
  }
  const digits = splitDigits(value);
  const skipped = lesser(u32(ctz(digits)) >> 3, 8 - width);
  store<u64>(to, (digits | 0x3030303030303030) >> (8 * skipped));
  return to + 8 - skipped;
}

/** The absolute value of a negative number that is being written. */
const ABSOLUTE = changetype<Decimal>(memory.data(offsetof<Decimal>(), 8));

/** Writes 64 bytes at most, and returns the end. `shortest` leaves out trailing zeros. */
export function writeDecimal(to: usize, value: Decimal, shortest: bool): usize {
  if (value.head < 0 || (value.head >> 8 == 0 && value.whole < 0)) {
    store<u8>(to++, MINUS);
    assign(ABSOLUTE, value);
    negate(ABSOLUTE);
    value = ABSOLUTE;
  }
  const borrow = i64(value.whole < 0);
  const high = (value.head >> 8) - borrow;
  if (high != 0) to = writeInteger(to, high, 1);
  to = writeInteger(to, value.whole + borrow * BASE, high != 0 ? DIGITS : 1);
  const places = u32(value.head & PLACES);
  if (places == 0 || (shortest && value.fraction == 0)) return to;
  store<u8>(to, DOT);
  to = writeInteger(to + 1, u64(value.fraction) / tenTo(DIGITS - places), places);
  while (shortest && load<u8>(to - 1) == ZERO) to--;
  return to;
}
