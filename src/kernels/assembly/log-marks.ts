// The punctuation of log lines.
import { lanesBefore } from "./byte-class";
import { CLOSE_SQUARE, COLON, CR, isBlank, LF, MINUS, OPEN_SQUARE, VECTOR_BYTES } from "./bytes";

export const OPEN_ROUND: u8 = 40;
export const CLOSE_ROUND: u8 = 41;
export const OPEN_ANGLE: u8 = 60;
export const OPEN_CURLY: u8 = 123;
export const BAR: u8 = 124;
export const CLOSE_CURLY: u8 = 125;

/** The byte at `at`, or LF for the end of the text or of a line. */
// @inline
export function byteAt(at: usize, end: usize): u32 {
  const byte = load<u8>(at);
  return at >= end || byte == CR ? LF : byte;
}

/** The bracket that closes this one, or 0 if it is none that opens. */
// @inline
export function closerOf(byte: u32): u32 {
  if (byte == OPEN_ROUND) return CLOSE_ROUND;
  return byte == OPEN_SQUARE || byte == OPEN_CURLY || byte == OPEN_ANGLE ? byte + 2 : 0;
}

/** Passes what stands between the parts of a line's head: blanks, bars, colons, a closing bracket, and lone dashes. */
// @inline
export function skipSeparators(at: usize, end: usize): usize {
  for (; at < end; at++) {
    const byte = load<u8>(at);
    if (isBlank(byte) || byte == BAR || byte == COLON || byte == CLOSE_SQUARE) continue;
    if (byte != MINUS) break;
    let last = at;
    while (byteAt(last + 1, end) == MINUS) last++;
    if (!isBlank(byteAt(last + 1, end))) break;
    at = last;
  }
  return at;
}

/** Each byte's entry in a table of sixteen, by its low four bits. */
// @inline
export function entriesOf(bytes: v128, table: v128): v128 {
  return i8x16.swizzle(table, v128.and(bytes, i8x16.splat(15)));
}

/** For a table's first entry, where a 0 would make a mark of NUL. */
export const NO_MARK: u8 = 1;

/** The first of some marks from `at` on, or `end`. `marks` is a table for `entriesOf`, in which each is its own entry. */
// @inline
export function findMark(at: usize, end: usize, marks: usize): usize {
  const table = v128.load(marks);
  let passed: u32;
  do at += passed = lanesBefore(i8x16.eq(entriesOf(v128.load(at), table), v128.load(at)));
  while (passed == VECTOR_BYTES && at < end);
  return min(at, end);
}
