// Quick tests that spare `app-line.ts` its searches in the many messages that have no stamp or no level.
import {
  AT_SIGN,
  COLON,
  DOT,
  EQUALS,
  LETTER_A,
  LETTER_COUNT,
  lesser,
  maskOfFirst,
  SPACE,
  TAB,
  VECTOR_BYTES,
  ZERO,
} from "./bytes";
import { BAR } from "./log-marks";
import { lettersAt } from "./log-words";

/** A longer message is sooner searched, since a search ends after a few words. */
const MOST_BYTES: u32 = 256;

// @inline
function areAmong(bytes: v128, first: u8, count: u8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/** All ones for each of the next 16 bytes that may be a sign of a level. */
// @inline
function levelSignsAt(at: usize): v128 {
  const before = v128.load(at - 1);
  const bytes = v128.load(at);
  // The point and the slash come just before the digits.
  const mayOpenWord = v128.or(areAmong(bytes, LETTER_A, LETTER_COUNT), areAmong(bytes, DOT, ZERO + 10 - DOT));
  const oddOpenings = v128.andnot(i8x16.eq(before, i8x16.splat(SPACE)), mayOpenWord);
  const colons = v128.and(i8x16.gt_s(before, i8x16.splat(AT_SIGN)), i8x16.eq(bytes, i8x16.splat(COLON)));
  const columnEnds = v128.or(i8x16.eq(bytes, i8x16.splat(TAB)), i8x16.eq(bytes, i8x16.splat(BAR)));
  return v128.or(v128.or(oddOpenings, colons), columnEnds);
}

/**
 * Whether this is a message such as `user=ann msg="signed in"`, in which `findLevel` would find nothing. A level needs
 * a word that opens with a capital or a bracket, a colon after letters, or the end of a column. Pairs seldom have any
 * of these, and they are slow to search, since no word of running text ends the search early.
 */
// @inline
export function isPairsWithoutLevel(start: usize, end: usize): bool {
  if (end - start <= VECTOR_BYTES || end - start > MOST_BYTES) return false;
  const keyLength = lettersAt(start, end);
  if (keyLength == 0 || load<u8>(start + keyLength) != EQUALS) return false;
  let signs = levelSignsAt(end - VECTOR_BYTES);
  for (let at = start + keyLength; at < end - VECTOR_BYTES; at += VECTOR_BYTES)
    signs = v128.or(signs, levelSignsAt(at));
  return !v128.any_true(signs);
}

// @inline
function digitsAt(at: usize): v128 {
  return areAmong(v128.load(at), ZERO, 10);
}

/** Every stamp has a clock, which is told by the `:00:` of `10:00:00`, or the `1 100000` of `240301 100000`. */
// @inline
export function mayHaveClock(start: usize, end: usize): bool {
  if (end - start > MOST_BYTES) return true;
  const colon = i8x16.splat(COLON);
  for (let at = start; at < end; at += VECTOR_BYTES) {
    const colons = v128.and(i8x16.eq(v128.load(at), colon), i8x16.eq(v128.load(at, 3), colon));
    const gaps = v128.and(digitsAt(at), i8x16.eq(v128.load(at, 1), i8x16.splat(SPACE)));
    const signs = v128.or(colons, v128.and(gaps, v128.and(digitsAt(at + 2), digitsAt(at + 7))));
    if (v128.any_true(v128.and(signs, v128.load(maskOfFirst(lesser(u32(end - at), VECTOR_BYTES)))))) return true;
  }
  return false;
}
