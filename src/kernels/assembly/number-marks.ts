// Digits with a decimal mark and thousands marks: 1,234.50, 1.234,50, 1'234.50, 1 234,50 and the Indian 12,34,567.
import {
  APOSTROPHE,
  COMMA,
  DOT,
  findEither,
  isDigit,
  LETTER_E,
  LOWER_CASE_BIT,
  MINUS,
  NO_BREAK_SPACE,
  PLUS,
  skipBlanks,
  SPACE,
  spanAt,
  THREE_BYTES,
  ZERO,
} from "./bytes";
import { skipDigits } from "./number";
import { DROP, judge, KEEP, VERDICTS } from "./rows";

// UTF-8, with the first byte lowest.
const THIN_SPACE: u32 = 0x8980e2;
const NARROW_NO_BREAK_SPACE: u32 = 0xaf80e2;
const CURLY_APOSTROPHE: u32 = 0x9980e2;
const MINUS_SIGN: u32 = 0x9288e2;

/** The decimal marks with which a text is a number. */
export const FITS_POINT: u32 = 1;
export const FITS_COMMA: u32 = 2;

// @inline
export function skipSign(at: usize, end: usize): usize {
  if (at < end && (load<u8>(at) == MINUS || load<u8>(at) == PLUS)) return at + 1;
  return at + 3 <= end && (load<u32>(at) & THREE_BYTES) == MINUS_SIGN ? at + 3 : at;
}

/** How many bytes a mark has that may stand between digits, or 0. */
// @inline
function markLength(at: usize): u32 {
  const byte = load<u8>(at);
  if (byte < 0x80) return u32(byte == DOT || byte == COMMA || byte == APOSTROPHE || byte == SPACE);
  if (load<u16>(at) == NO_BREAK_SPACE) return 2;
  const three = load<u32>(at) & THREE_BYTES;
  return three == THIN_SPACE || three == NARROW_NO_BREAK_SPACE || three == CURLY_APOSTROPHE ? 3 : 0;
}

/** The end of the digits from `at` on, with the marks among them. A point may come last. */
export function endOfDigits(at: usize, end: usize): usize {
  for (at = skipDigits(at, end); at < end; at = skipDigits(at, end)) {
    const next = at + markLength(at);
    if (next == at || next >= end || !isDigit(load<u8>(next))) return at + u32(load<u8>(at) == DOT);
    at = next;
  }
  return at;
}

/** The end of an exponent that begins at `at`, if one does. */
// @inline
export function endOfExponent(at: usize, end: usize): usize {
  if (at >= end || (load<u8>(at) | LOWER_CASE_BIT) != LETTER_E) return at;
  const digits = at + 1 + u32(load<u8>(at + 1) == MINUS || load<u8>(at + 1) == PLUS);
  return digits < end && isDigit(load<u8>(digits)) ? skipDigits(digits, end) : at;
}

/**
 * Whether the text up to `endOfDigits` is a number with that decimal mark. An ordinary space parts thousands only where
 * the mark is a comma, as it does in the countries that write so. Elsewhere it more likely parts two numbers.
 */
function fits(start: usize, end: usize, decimalMark: u8, mayGroup: bool): bool {
  let at = skipDigits(start, end);
  const first = u32(at - start);
  if (at < end && load<u8>(at) != decimalMark) {
    const thousandsMark = load<u8>(at);
    if (!mayGroup || first == 0 || first > 3 || load<u8>(start) == ZERO) return false;
    if (thousandsMark == SPACE && decimalMark != COMMA) return false;
    let groups = 0;
    let pairs = 0;
    let size: usize = 0;
    for (; at < end && load<u8>(at) == thousandsMark; at += size, groups++) {
      at += markLength(at);
      size = skipDigits(at, end) - at;
      if (size == 2) pairs++;
      else if (size != 3) return false;
    }
    const isIndian = thousandsMark == COMMA && first <= 2 && pairs == groups - 1;
    if (size != 3 || (pairs > 0 && !isIndian)) return false;
  }
  if (at == end) return first > 0;
  return load<u8>(at) == decimalMark && end - start > 1 && skipDigits(at + 1, end) == end;
}

/** For the digits from `start` to `stop`, in a cell that goes on to `end`. A number with an exponent has no groups. */
// @inline
export function marksFitting(start: usize, stop: usize, end: usize): u32 {
  const mayGroup = endOfExponent(stop, end) == stop;
  return (fits(start, stop, DOT, mayGroup) ? FITS_POINT : 0) | (fits(start, stop, COMMA, mayGroup) ? FITS_COMMA : 0);
}

/** The decimal marks that fit the number with which a cell begins. */
export function marksOfCell(at: usize, length: u32): u32 {
  const end = at + length;
  const start = skipSign(skipBlanks(at, end), end);
  return marksFitting(start, endOfDigits(start, end), end);
}

/** With the marks that fit it, this makes a number's kind: the first thing after its digits is a comma. */
const COMMA_FIRST: u32 = 4;
/** The bit of the numbers that show a decimal point, such as 12.5. */
export const PLAIN_POINT_SEEN: u32 = 1 << FITS_POINT;

/**
 * Drops all rows but the first of each kind that has a point or comma, and all rows after one of a `last` kind.
 * `seen`, `last` and the result have a bit for each kind.
 */
export function keepFirstOfEachKind(column: usize, count: u32, seen: u32, last: u32): u32 {
  for (let row: u32 = 0; row < count; row++) {
    if (load<u8>(VERDICTS + row) != KEEP) continue;
    const text = spanAt(column, row).start;
    const end = text + spanAt(column, row).length;
    const before = seen;
    if ((seen & last) == 0 && findEither(text, end, DOT, COMMA) < end) {
      const mark = load<u8>(skipDigits(skipSign(skipBlanks(text, end), end), end));
      seen |= 1 << (marksOfCell(text, u32(end - text)) | (mark == COMMA ? COMMA_FIRST : 0));
    }
    if (seen == before) judge(row, DROP);
  }
  return seen;
}

/** Writes the digits, with a point for the decimal mark. Returns the end. */
// @inline
export function writeDigits(to: usize, at: usize, end: usize, decimalMark: u8): usize {
  for (; at < end; at++) {
    const byte = load<u8>(at);
    store<u8>(to, byte == decimalMark ? DOT : byte);
    to += u32(isDigit(byte)) | u32(byte == decimalMark);
  }
  return to;
}
