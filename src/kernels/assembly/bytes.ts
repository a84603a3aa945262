// Small operations on byte strings. Loads and copies work 16 bytes at a time, so they may read, and `copy` may
// write, up to 64 bytes past the end. Every buffer is allocated with that much slack.

export const TAB: u8 = 9;
export const LF: u8 = 10;
export const CR: u8 = 13;
export const ESCAPE: u8 = 27;
export const SPACE: u8 = 32;
export const QUOTE: u8 = 34;
export const HASH: u8 = 35;
export const APOSTROPHE: u8 = 39;
export const PLUS: u8 = 43;
export const COMMA: u8 = 44;
export const MINUS: u8 = 45;
export const DOT: u8 = 46;
export const SLASH: u8 = 47;
export const ZERO: u8 = 48;
export const COLON: u8 = 58;
export const SEMICOLON: u8 = 59;
export const EQUALS: u8 = 61;
export const AT_SIGN: u8 = 64;
export const CAPITAL_T: u8 = 84;
export const CAPITAL_Z: u8 = 90;
export const OPEN_SQUARE: u8 = 91;
export const BACKSLASH: u8 = 92;
export const CLOSE_SQUARE: u8 = 93;
export const UNDERSCORE: u8 = 95;
export const LETTER_A: u8 = 97;
export const LETTER_E: u8 = 101;
export const LETTER_N: u8 = 110;
export const LETTER_T: u8 = 116;
export const LETTER_COUNT: u8 = 26;
export const LOWER_CASE_BIT: u8 = 32;

/** Two spaces beyond ASCII, as their bytes are loaded. */
export const NO_BREAK_SPACE: u16 = 0xa0c2;
export const NARROW_SPACE: u32 = 0xaf80e2;
/** The word `null`, likewise. */
export const NULL: u32 = 0x6c6c756e;

/** What is looked at in one go: an integer, a vector, or four vectors. */
export const WORD_BYTES: u32 = 8;
export const VECTOR_BYTES: u32 = 16;
export const WINDOW_BYTES: u32 = 64;

/** Keeps the first three bytes of a word, as a character of that length has. */
export const THREE_BYTES: u32 = 0xffffff;

/** A byte string that lies somewhere in memory. A column is an array of spans, one for each row of a batch. */
@unmanaged
export class Span {
  start: usize;
  length: u32;
}

// @inline
export function spanAt(column: usize, row: u32): Span {
  return changetype<Span>(column + (row << 3));
}

// @inline
export function setSpan(column: usize, row: u32, start: usize, end: usize): void {
  store<u64>(column + (row << 3), u64(start) | (u64(end - start) << 32));
}

// @inline
export function isLetter(byte: u32): bool {
  return (byte | LOWER_CASE_BIT) - LETTER_A < LETTER_COUNT;
}

// @inline
export function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

// @inline
export function isBlank(byte: u32): bool {
  return byte == SPACE || byte == TAB;
}

// @inline
export function skipBlanks(at: usize, end: usize): usize {
  while (at < end && isBlank(load<u8>(at))) at++;
  return at;
}

/** For numbers below 2^31. V8 makes a branch of `min`, which is slow where the data decides it. */
// @inline
export function lesser(a: u32, b: u32): u32 {
  return b + ((a - b) & u32(i32(a - b) >> 31));
}

/** Returns the end of the copy. */
// @inline
export function copy(to: usize, from: usize, length: u32): usize {
  let done: u32 = 0;
  do {
    v128.store(to + done, v128.load(from + done));
    v128.store(to + done, v128.load(from + done, 16), 16);
    done += 32;
  } while (done < length);
  return to + length;
}

/** How many bytes are the same at the start of both, `most` at most. */
// @inline
export function commonPrefix(a: usize, b: usize, most: u32): u32 {
  let same: u32 = 0;
  let difference = load<u64>(a) ^ load<u64>(b);
  while (difference == 0 && same + 8 < most) {
    same += 8;
    difference = load<u64>(a + same) ^ load<u64>(b + same);
  }
  return lesser(most, same + (u32(ctz(difference)) >> 3));
}

// @inline
export function sameBytes(a: usize, b: usize, length: u32): bool {
  return commonPrefix(a, b, length) == length;
}

/** Byte order, a prefix first. Negative, zero or positive. */
// @inline
export function compareBytes(a: usize, aLength: u32, b: usize, bLength: u32): i32 {
  const shorter = min(aLength, bLength);
  const same = commonPrefix(a, b, shorter);
  return same == shorter ? i32(aLength - bLength) : i32(load<u8>(a + same)) - i32(load<u8>(b + same));
}

const BYTE_ONES: u64 = 0x0101010101010101;
const BYTE_TOPS: u64 = 0x8080808080808080;

/** The lowest set bit is in the first byte of `word` that is 0. */
// @inline
export function zeroBytes(word: u64): u64 {
  return (word - BYTE_ONES) & ~word & BYTE_TOPS;
}

const EIGHT_ZEROS: u64 = BYTE_ONES * ZERO;
/** Added to a byte, this reaches the top bit if the byte is 10 or more. */
const TEN_TO_TOP: u64 = BYTE_ONES * (0x80 - 10);

/** Tests eight bytes at once. The lowest set bit is in the first byte of `word` that is no digit. */
// @inline
export function nonDigits(word: u64): u64 {
  const values = word ^ EIGHT_ZEROS;
  return ((values + TEN_TO_TOP) | values) & BYTE_TOPS;
}

/** The first `byte` from `at` on, or `end`. */
// @inline
export function findByte(at: usize, end: usize, byte: u32): usize {
  const wanted = i8x16.splat(i8(byte));
  let hits = i8x16.bitmask(i8x16.eq(v128.load(at), wanted));
  while (hits == 0 && at + 16 < end) {
    at += 16;
    hits = i8x16.bitmask(i8x16.eq(v128.load(at), wanted));
  }
  return min(end, at + ctz(hits));
}

/** The first `a` or `b` from `at` on, or `end`. */
// @inline
export function findEither(at: usize, end: usize, a: u32, b: u32): usize {
  const first = i8x16.splat(i8(a));
  const second = i8x16.splat(i8(b));
  let hits = 0;
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    hits = i8x16.bitmask(v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second)));
    if (hits != 0) break;
  }
  return min(end, at + ctz(hits));
}

/** A vector with the number of each lane. */
export const LANES = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 16);

/** 48 bytes of ones, then 48 of zeros. */
const KEEP_BYTES: usize = memory.data<i64>([-1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0], 16);

/** The address of a mask that keeps the first `length` of 48 bytes. */
// @inline
export function maskOfFirst(length: u32): usize {
  return KEEP_BYTES + 48 - length;
}

/** Reverses the bytes, so that comparing the numbers compares the bytes in memory order. */
// @inline
export function loadBigEndian(at: usize): u64 {
  return bswap<u64>(load<u64>(at));
}

// @inline
export function sumOfLanes(lanes: v128): i32 {
  const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(lanes));
  const front = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
  return front + i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3);
}

/** Of the two spans in a vector. */
// @inline
export function sumOfLengths(spans: v128): u32 {
  return i32x4.extract_lane(spans, 1) + i32x4.extract_lane(spans, 3);
}

export function totalLength(column: usize, count: u32): u32 {
  const end = column + (count << 3);
  let sums = i32x4.splat(0);
  for (; column + 32 <= end; column += 32) sums = i32x4.add(sums, i32x4.add(v128.load(column), v128.load(column, 16)));
  let total = sumOfLengths(sums);
  for (; column < end; column += 8) total += spanAt(column, 0).length;
  return total;
}

export function compare(a: usize, aLength: u32, b: usize, bLength: u32): i32 {
  return compareBytes(a, aLength, b, bLength);
}

export function copyBytes(to: usize, from: usize, length: u32): void {
  copy(to, from, length);
}

/** Much cheaper to call than a Buffer's `fill`. */
export function clearBytes(at: usize, length: u32): void {
  memory.fill(at, 0, length);
}

export function fillBytes(at: usize, byte: u32, length: u32): void {
  memory.fill(at, u8(byte), length);
}
