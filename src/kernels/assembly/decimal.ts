// Exact decimals of up to 36 whole digits and 18 places, for sums, minima and maxima of numbers in text.
import { DOT, lesser, MINUS, ZERO } from "./bytes";
import { isMissing, numeral, readNumber, tenTo } from "./number";
import { BAD, judge } from "./rows";
import { isShort, joinEights, shortDigits, wholeLength } from "./short-number";

const DIGITS = 18;
const BASE: i64 = 1_000_000_000_000_000_000;
/** A single value has at most this many whole digits, which leaves a sum room for 10^13 of them. */
const MAX_WHOLE_DIGITS = 21;

const PLACES: i64 = 0x3f;
/** The text is a number that does not fit. The caller must add it some other way. */
const TOO_WIDE: i64 = 0x40;
const PRESENT: i64 = 0x80;

/** (head >> 8) * BASE + whole + fraction / BASE, the last two never negative. All zeros is a missing value. */
@unmanaged
export class Decimal {
  /** The low byte holds PRESENT, TOO_WIDE and the number of PLACES. */
  head: i64;
  whole: i64;
  fraction: i64;
}

// @inline
export function decimalAt(decimals: usize, row: u32): Decimal {
  return changetype<Decimal>(decimals + row * offsetof<Decimal>());
}

// @inline
export function isPresent(value: Decimal): bool {
  return (value.head & PRESENT) != 0;
}

function negate(value: Decimal): void {
  const fractionBorrow = i64(value.fraction != 0);
  const whole = value.whole + fractionBorrow;
  const wholeBorrow = i64(whole != 0);
  value.fraction = fractionBorrow * BASE - value.fraction;
  value.whole = wholeBorrow * BASE - whole;
  value.head = (-((value.head >> 8) + wholeBorrow) << 8) | (value.head & 0xff);
}

/** Returns false if the text is no number. */
function parseAny(text: usize, end: usize, value: Decimal): bool {
  value.head = value.whole = value.fraction = 0;
  if (!readNumber(text, end, false)) return isMissing(text, end);
  if (numeral.places > DIGITS || numeral.magnitude > MAX_WHOLE_DIGITS) {
    value.head = TOO_WIDE;
    return true;
  }
  value.head = PRESENT | numeral.places;
  let power = numeral.magnitude;
  for (let at = numeral.digits; at < numeral.digitsEnd; at++) {
    if (load<u8>(at) == DOT) continue;
    const digit = i64(load<u8>(at) - ZERO);
    if (--power >= DIGITS) value.head += (digit * tenTo(power - DIGITS)) << 8;
    else if (power >= 0) value.whole += digit * tenTo(power);
    else value.fraction += digit * tenTo(power + DIGITS);
  }
  if (numeral.negative) negate(value);
  return true;
}

/** Returns whether any cell is too wide. A cell that is no number is a bad record. */
export function parseDecimals(column: usize, count: u32, decimals: usize): bool {
  let anyTooWide = false;
  for (let row: u32 = 0; row < count; row++) {
    const cell = load<u64>(column + (row << 3));
    const text = usize(cell);
    const length = u32(cell >> 32);
    const value = decimalAt(decimals, row);
    const whole = wholeLength(text, length);
    const digits = shortDigits(text, length, whole);
    if (isShort(digits)) {
      const eights = joinEights(digits);
      value.head = PRESENT | (length - whole - u32(whole < length));
      value.whole = u32(eights);
      value.fraction = (eights >> 32) * 10_000_000_000;
      continue;
    }
    if (length == 0) value.head = value.whole = value.fraction = 0;
    else if (!parseAny(text, text + length, value)) judge(row, BAD);
    if (value.head == TOO_WIDE) anyTooWide = true;
  }
  return anyTooWide;
}

export function isTooWide(decimals: usize, row: u32): bool {
  return decimalAt(decimals, row).head == TOO_WIDE;
}

// @inline
export function addDecimal(total: Decimal, value: Decimal): void {
  const fraction = total.fraction + value.fraction;
  const fractionCarry = i64(fraction >= BASE);
  const whole = total.whole + value.whole + fractionCarry;
  const head = total.head;
  total.fraction = fraction - fractionCarry * BASE;
  total.whole = whole;
  // Mostly the value is small, not negative, and has no more places than the total.
  if (whole < BASE) if (u64(value.head) <= u64(head & 0xff)) return;
  const wholeCarry = i64(whole >= BASE);
  const high = (head >> 8) + (value.head >> 8) + wholeCarry;
  total.head = (high << 8) | max(head & (PRESENT | PLACES), value.head & (PRESENT | PLACES));
  total.whole = whole - wholeCarry * BASE;
}

// @inline
export function isLess(a: Decimal, b: Decimal): bool {
  if (a.head >> 8 != b.head >> 8) return a.head < b.head;
  return a.whole != b.whole ? a.whole < b.whole : a.fraction < b.fraction;
}

// @inline
export function assign(to: Decimal, from: Decimal): void {
  to.head = from.head;
  to.whole = from.whole;
  to.fraction = from.fraction;
}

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
  if (value.head < 0) {
    store<u8>(to++, MINUS);
    assign(ABSOLUTE, value);
    negate(ABSOLUTE);
    value = ABSOLUTE;
  }
  const high = value.head >> 8;
  if (high != 0) to = writeInteger(to, high, 1);
  to = writeInteger(to, value.whole, high != 0 ? DIGITS : 1);
  const places = u32(value.head & PLACES);
  if (places == 0 || (shortest && value.fraction == 0)) return to;
  store<u8>(to, DOT);
  to = writeInteger(to + 1, u64(value.fraction) / tenTo(DIGITS - places), places);
  while (shortest && load<u8>(to - 1) == ZERO) to--;
  return to;
}
