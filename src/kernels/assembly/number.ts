// Numbers as text: a sign, digits with a point, an exponent, and blanks around. Any number of digits is exact.
import {
  DOT,
  isBlank,
  isDigit,
  LANES,
  LETTER_E,
  LOWER_CASE_BIT,
  MINUS,
  PLUS,
  setSpan,
  spanAt,
  totalLength,
  ZERO,
} from "./bytes";
import { BAD, judge } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";
import { hasMinus, isShort, joinEights, joinPairs, shapeOf, shortDigits } from "./short-number";

/** Far above any double, and low enough that a number written out in full stays small. */
const MAX_MAGNITUDE = 9999;

/** What `readNumber` found: 0.DIGITS times ten to the `magnitude`. */
@unmanaged
class Numeral {
  negative: bool;
  /** From the first to the last digit that is not 0, a point perhaps among them. Empty for zero. */
  digits: usize;
  digitsEnd: usize;
  magnitude: i32;
  /** The decimal places it has when written without an exponent, trailing zeros included. */
  places: i32;
}

export const numeral = changetype<Numeral>(memory.data(32, 8));

// @inline
export function skipDigits(at: usize, end: usize): usize {
  while (at < end && isDigit(load<u8>(at))) at++;
  return at;
}

/** `leading` reads as `sort -n` does: whatever number the text starts with, without plus or exponent, else zero. */
export function readNumber(at: usize, end: usize, leading: bool): bool {
  while (at < end && isBlank(load<u8>(at))) at++;
  const sign = at < end ? load<u8>(at) : ZERO;
  if (sign == MINUS || (sign == PLUS && !leading)) at++;
  const point = skipDigits(at, end);
  const pointed = point < end && load<u8>(point) == DOT;
  let stop = pointed ? skipDigits(point + 1, end) : point;
  const places = pointed ? i32(stop - point) - 1 : 0;
  const hasDigits = point > at || places > 0;

  let last = stop;
  while (at < last && load<u8>(at) <= ZERO) at++;
  while (last > at && load<u8>(last - 1) <= ZERO) last--;

  let exponent = 0;
  if (!leading) {
    if (stop < end && (load<u8>(stop) | LOWER_CASE_BIT) == LETTER_E) {
      const exponentSign = load<u8>(++stop);
      if (exponentSign == MINUS || exponentSign == PLUS) stop++;
      if (stop >= end || !isDigit(load<u8>(stop))) return false;
      for (; stop < end && isDigit(load<u8>(stop)); stop++) {
        exponent = min(exponent * 10 + load<u8>(stop) - ZERO, 2 * MAX_MAGNITUDE);
      }
      if (exponentSign == MINUS) exponent = -exponent;
    }
    while (stop < end && isBlank(load<u8>(stop))) stop++;
    if (stop != end || !hasDigits) return false;
  }
  numeral.negative = sign == MINUS && at < last;
  numeral.digits = at;
  numeral.digitsEnd = last;
  numeral.magnitude = at == last ? 0 : i32(point - at) + i32(at > point) + exponent;
  numeral.places = max(0, places - exponent);
  return abs(numeral.magnitude) <= MAX_MAGNITUDE && abs(exponent) <= MAX_MAGNITUDE;
}

/** An empty cell, or one of blanks. */
// @inline
export function isMissing(at: usize, end: usize): bool {
  while (at < end && isBlank(load<u8>(at))) at++;
  return at == end;
}

const NEGATIVE: u8 = 0x40;
const NOUGHT: u8 = 0x80;
const POSITIVE: u8 = 0xc0;
const MAGNITUDE_BIAS = 0x4000;

/**
 * Rewrites numbers so that byte order is numeric order, and none is a prefix of another:
 * a class byte, a biased big-endian magnitude, a byte of 1 to 100 for each two digits, and a 0; after the class
 * byte all is inverted for a negative number. A missing value becomes an empty cell, anything else a bad record.
 */
export function orderNumbers(column: usize, count: u32, ordered: usize, leading: bool): void {
  let to = borrowScratch(totalLength(column, count) / 2 + 6 * count);
  for (let row: u32 = 0; row < count; row++) {
    const start = to;
    const text = spanAt(column, row).start;
    const end = text + spanAt(column, row).length;
    const front = v128.load(text);
    const shape = shapeOf(front, u32(end - text));
    const digits = shortDigits(front, shape);
    // What was written for an empty cell is dropped, which is cheaper than a branch.
    if (isShort(digits)) to += writeShortOrdered(to, digits, hasMinus(shape)) & -(u32(end > text) | u32(leading));
    else if (leading || !isMissing(text, end)) {
      if (readNumber(text, end, leading)) to = writeOrdered(to);
      else judge(row, BAD);
    }
    setSpan(ordered, row, start, to);
  }
  keepScratch(to);
}

/** Returns the length of what it wrote. */
// @inline
function writeShortOrdered(to: usize, digits: v128, minus: u32): u32 {
  const present = i8x16.bitmask(i8x16.gt_u(digits, i8x16.splat(0)));
  const zeros = ctz(present);
  const pairs = joinPairs(i8x16.swizzle(digits, i8x16.add(v128.load(LANES), i8x16.splat(i8(zeros)))));
  const last = 3 + ((33 - clz(present) - zeros) >> 1);
  const isNought = -u32(present == 0);
  const magnitude = u32(bswap<u16>(u16(8 - zeros + MAGNITUDE_BIAS))) ^ -minus;
  const head = (POSITIVE - minus * (POSITIVE - NEGATIVE)) | (magnitude << 8);
  const places = i8x16.add(i8x16.narrow_i16x8_u(pairs, pairs), i8x16.splat(1));
  store<u32>(to, (head & ~isNought) | (NOUGHT & isNought));
  v128.store(to, v128.xor(places, i8x16.splat(i8(-minus))), 3);
  store<u8>(to + 1 + ((last - 1) & ~isNought), -minus);
  return 1 + (last & ~isNought);
}

// @inline
function writeOrdered(to: usize): usize {
  let at = numeral.digits;
  const end = numeral.digitsEnd;
  store<u8>(to++, at == end ? NOUGHT : numeral.negative ? NEGATIVE : POSITIVE);
  if (at == end) return to;
  const flip = numeral.negative ? -1 : 0;
  store<u16>(to, bswap<u16>(u16(numeral.magnitude + MAGNITUDE_BIAS)) ^ flip);
  to += 2;
  while (at < end) {
    if (load<u8>(at) == DOT) at++;
    let pair = (i32(load<u8>(at++)) - ZERO) * 10;
    if (at < end && load<u8>(at) == DOT) at++;
    if (at < end) pair += load<u8>(at++) - ZERO;
    store<u8>(to++, (pair + 1) ^ flip);
  }
  store<u8>(to, flip);
  return to + 1;
}

/** Room for a sign, a zero and a point. */
const MARK_BYTES = 3;

// @inline
function digitAt(pairs: usize, place: u32, flip: u8): u32 {
  const pair = u32(load<u8>(pairs + (place >> 1)) ^ flip) - 1;
  return place & 1 ? pair % 10 : pair / 10;
}

/** Gives the cell the shortest text of a number that `orderNumbers` wrote, in scratch that is only borrowed. */
export function setOrderedText(cell: usize, at: usize): void {
  const isNought = load<u8>(at) == NOUGHT;
  const flip: u8 = load<u8>(at) == NEGATIVE ? 0xff : 0;
  const magnitude = isNought ? 0 : i32(bswap<u16>(load<u16>(at, 1)) ^ (u16(flip) * 0x101)) - MAGNITUDE_BIAS;
  const pairs = at + 3;
  let digitCount = 0;
  if (!isNought) while (load<u8>(pairs + (digitCount >> 1)) != flip) digitCount += 2;
  if (!isNought && digitAt(pairs, digitCount - 1, flip) == 0) digitCount--;
  const start = borrowScratch(digitCount + abs(magnitude) + MARK_BYTES);
  let to = start;
  if (flip) store<u8>(to++, MINUS);
  for (let place = min(0, magnitude - 1); place < max(digitCount, magnitude); place++) {
    if (place == magnitude) store<u8>(to++, DOT);
    store<u8>(to++, ZERO + (u32(place) < u32(digitCount) ? digitAt(pairs, place, flip) : 0));
  }
  setSpan(cell, 0, start, to);
}

export const POWERS_OF_TEN: usize = memory.data(19 * 8, 8);
for (let power: u64 = 1, index = 0; index < 19; index++, power *= 10) store<u64>(POWERS_OF_TEN + index * 8, power);

// @inline
export function tenTo(exponent: u32): u64 {
  return load<u64>(POWERS_OF_TEN + (exponent << 3));
}

/**
 * Writes each cell as a double: NaN for a missing value, and Infinity where one exact operation is not enough,
 * for the caller to finish. Anything else is a bad record.
 */
export function parseDoubles(column: usize, count: u32, doubles: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const text = spanAt(column, row).start;
    const end = text + spanAt(column, row).length;
    let value: f64 = NaN;
    const front = v128.load(text);
    const shape = shapeOf(front, u32(end - text));
    const digits = shortDigits(front, shape);
    if (isShort(digits)) {
      if (end > text) value = shortToDouble(joinEights(digits), hasMinus(shape));
    } else if (readNumber(text, end, false)) value = toDouble();
    else if (!isMissing(text, end)) judge(row, BAD);
    store<f64>(doubles + (row << 3), value);
  }
}

// @inline
function shortToDouble(eights: u64, minus: u32): f64 {
  const digits = u64(u32(eights)) * 100_000_000 + (eights >> 32);
  // A multiple of 256 is exact up to 2^61, and that takes in all whole numbers.
  return digits >> 53 && digits & 0xff ? Infinity : f64((i64(digits) ^ -i64(minus)) + minus) / 100_000_000;
}

export function toDouble(): f64 {
  let digits: u64 = 0;
  let scale = numeral.magnitude;
  for (let at = numeral.digits; at < numeral.digitsEnd; at++) {
    if (load<u8>(at) == DOT) continue;
    digits = digits * 10 + load<u8>(at) - ZERO;
    scale--;
    if (digits >> 53) return Infinity;
  }
  if (abs(scale) > 18) return Infinity;
  const value = scale < 0 ? f64(digits) / f64(tenTo(-scale)) : f64(digits) * f64(tenTo(scale));
  return numeral.negative ? -value : value;
}
