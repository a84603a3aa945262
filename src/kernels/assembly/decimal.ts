// Exact decimals of up to 36 whole digits and 18 places, for sums, minima and maxima of numbers in text.
import { DOT, spanAt, ZERO } from "./bytes";
import { isMissing, numeral, readNumber, tenTo } from "./number";
import { BAD, judge } from "./rows";
import { hasMinus, isShort, joinEightsOfTwo, placesOf, shapeOf, shortDigits } from "./short-number";

export const DIGITS = 18;
export const BASE: i64 = 1_000_000_000_000_000_000;
const HALF_BASE: i64 = BASE / 2;
/** Two to this power is below HALF_BASE. */
const QUICK_WHOLE_BITS: u64 = 58;
/** A single value has at most this many whole digits, which leaves a sum room for 10^13 of them. */
const MAX_WHOLE_DIGITS = 21;

export const PLACES: i64 = 0x3f;
/** The text is a number that does not fit. The caller must add it some other way. */
const TOO_WIDE: i64 = 0x40;
const PRESENT: i64 = 0x80;

/**
 * (head >> 8) * BASE + whole + fraction / BASE. The fraction is never negative, and `whole` runs from -HALF_BASE to
 * below HALF_BASE, so that the head of an ordinary number of either sign has only flags. All zeros is a missing value.
 */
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

/** The whole part and the fraction. */
// @inline
function partsOf(value: Decimal): v128 {
  return v128.load(changetype<usize>(value), offsetof<Decimal>("whole"));
}

// @inline
function setParts(value: Decimal, parts: v128): void {
  v128.store(changetype<usize>(value), parts, offsetof<Decimal>("whole"));
}

// @inline
export function isPresent(value: Decimal): bool {
  return (value.head & PRESENT) != 0;
}

/** 1 if the text of a decimal with this head was a number, even one that is too wide. Else 0. */
// @inline
export function isNumber(head: i64): u32 {
  return ((u32(head) >> 7) | (u32(head) >> 6)) & 1;
}

/** Brings `whole` back into its range, from up to BASE beyond it. */
function balance(value: Decimal): void {
  const carry = i64(value.whole >= HALF_BASE) - i64(value.whole < -HALF_BASE);
  value.whole -= carry * BASE;
  value.head += carry << 8;
}

export function negate(value: Decimal): void {
  const borrow = i64(value.fraction != 0);
  value.fraction = borrow * BASE - value.fraction;
  value.whole = -value.whole - borrow;
  value.head = (-(value.head >> 8) << 8) | (value.head & 0xff);
  balance(value);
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
  else balance(value);
  return true;
}

const BILLION: i32 = 1_000_000_000;

/** For whole parts and fractions side by side: the factors up to billionths, a borrow, and the factors from there. */
const SHORT_SCALES = memory.data<i32>([1, 10, 1, 10, -1, BILLION, -1, BILLION, 1, BILLION, 1, BILLION], 16);

// @inline
function shortHead(cell: u64, shape: u32): i64 {
  return (u32(cell >> 32 != 0) * u32(PRESENT)) | placesOf(shape);
}

/** Reads two rows at a time from `row` on, for as long as both are short. Returns the first row that it left. */
function parseShortDecimals(column: usize, row: u32, count: u32, decimals: usize): u32 {
  // Constants that are loaded before a loop stay in registers. Others are built anew in each round.
  const toBillionths = v128.load(SHORT_SCALES);
  const borrow = v128.load(SHORT_SCALES, 16);
  const toBase = v128.load(SHORT_SCALES, 32);
  for (; row + 1 < count; row += 2) {
    const cell = load<u64>(column + (row << 3));
    const nextCell = load<u64>(column + (row << 3), 8);
    const text = v128.load(usize(cell));
    const nextText = v128.load(usize(nextCell));
    const shape = shapeOf(text, u32(cell >> 32));
    const nextShape = shapeOf(nextText, u32(nextCell >> 32));
    const digits = shortDigits(text, shape);
    const nextDigits = shortDigits(nextText, nextShape);
    if (!isShort(i8x16.max_u(digits, nextDigits))) break;
    const sizes = i32x4.mul(joinEightsOfTwo(digits, nextDigits), toBillionths);
    const signs = i64x2.replace_lane(i64x2.splat(-i64(hasMinus(shape))), 1, -i64(hasMinus(nextShape)));
    const signed = i32x4.sub(v128.xor(sizes, signs), signs);
    const parts = i32x4.add(signed, v128.and(i64x2.shr_s(signed, 63), borrow));
    const value = decimalAt(decimals, row);
    const nextValue = decimalAt(changetype<usize>(value), 1);
    value.head = shortHead(cell, shape);
    setParts(value, i64x2.extmul_low_i32x4_s(parts, toBase));
    nextValue.head = shortHead(nextCell, nextShape);
    setParts(nextValue, i64x2.extmul_high_i32x4_s(parts, toBase));
  }
  return row;
}

/** Returns whether any cell is too wide. A cell that is no number is a bad record. */
export function parseDecimals(column: usize, count: u32, decimals: usize): bool {
  let anyTooWide = false;
  for (let row: u32 = 0; (row = parseShortDecimals(column, row, count, decimals)) < count; row++) {
    const cell = spanAt(column, row);
    if (!parseAny(cell.start, cell.start + cell.length, decimalAt(decimals, row))) judge(row, BAD);
    if (isTooWide(decimals, row)) anyTooWide = true;
  }
  return anyTooWide;
}

export function isTooWide(decimals: usize, row: u32): bool {
  return decimalAt(decimals, row).head == TOO_WIDE;
}

export function addDecimal(total: Decimal, value: Decimal): void {
  const fraction = total.fraction + value.fraction;
  const carry = i64(fraction >= BASE);
  const high = (total.head >> 8) + (value.head >> 8);
  total.head = (high << 8) | max(total.head & (PRESENT | PLACES), value.head & (PRESENT | PLACES));
  total.whole += value.whole + carry;
  total.fraction = fraction - carry * BASE;
  balance(total);
}

/** What a carry adds to the whole part and the fraction. */
const CARRY = memory.data<i64>([1, -BASE], 16);

/** Adds rows from `row` on to their sums, for as long as that leaves a sum's head as it is. Returns the first other. */
export function addUsualRows(states: usize, row: u32, count: u32, decimals: usize, offset: u32): u32 {
  const carry = v128.load(CARRY);
  const end = states + (count << 2);
  let at = states + (row << 2);
  for (let value = decimalAt(decimals, row); at < end; at += 4, value = decimalAt(changetype<usize>(value), 1)) {
    const total = changetype<Decimal>(load<usize>(at) + offset);
    const carried = i64x2.add(i64x2.add(partsOf(value), carry), partsOf(total));
    const stays = i32x4.shr_s(i32x4.shuffle(carried, carried, 3, 3, 3, 3), 31);
    const whole = i64x2.extract_lane(carried, 0);
    // A bound that is a power of two takes one shift.
    if (u64(whole ^ (whole >> 63)) >> QUICK_WHOLE_BITS) break;
    if (u64(value.head) > u64(u8(total.head))) break;
    setParts(total, i64x2.sub(carried, v128.and(stays, carry)));
  }
  return u32(at - states) >> 2;
}

// @inline
function isLess(a: Decimal, b: Decimal): bool {
  if (a.head >> 8 != b.head >> 8) return a.head < b.head;
  return a.whole != b.whole ? a.whole < b.whole : a.fraction < b.fraction;
}

/**
 * Whether `value` is a new minimum, or with `isMax` a new maximum. The caller has loaded its head and whole part,
 * which mostly settle it with one branch.
 */
// @inline
export function passes(extreme: Decimal, value: Decimal, head: i64, whole: i64, isMax: bool): bool {
  const gap = isMax ? whole - extreme.whole : extreme.whole - whole;
  const isThere = (head << 56) >> 63;
  if ((((u64(extreme.head ^ head) >> 7) | (u64(~gap) >> 63)) & isThere) == 0) return false;
  return !isPresent(extreme) || (isMax ? isLess(extreme, value) : isLess(value, extreme));
}

// @inline
export function assign(to: Decimal, from: Decimal): void {
  to.head = from.head;
  to.whole = from.whole;
  to.fraction = from.fraction;
}

/** Ten to the number of its places. */
export function decimalScale(value: Decimal): f64 {
  return f64(tenTo(u32(value.head & PLACES)));
}

/** The value times its `decimalScale`. That is exact if it is a safe integer, and so is the scale. */
export function decimalDigits(value: Decimal): f64 {
  if (value.head >> 8 != 0) return NaN;
  const places = u32(value.head & PLACES);
  const whole = f64(value.whole) * decimalScale(value);
  return abs(whole) > f64.MAX_SAFE_INTEGER ? NaN : whole + f64(u64(value.fraction) / tenTo(DIGITS - places));
}
