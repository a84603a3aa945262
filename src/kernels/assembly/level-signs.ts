// Tells at a glance that a message such as `user=ann msg="signed in"` has no level for `app-level.ts` to find.
//
// A level needs a word that opens with a capital or a bracket, a colon after letters, or the end of a column. Pairs
// seldom have any of these, and they are slow to search, since no word of running text ends the search early.
import { AT_SIGN, COLON, DOT, EQUALS, LETTER_A, LETTER_COUNT, SPACE, TAB, VECTOR_BYTES, ZERO } from "./bytes";
import { BAR } from "./log-marks";
import { lettersAt } from "./log-words";

/** A longer message is sooner searched, since that ends after a few words. */
const MOST_BYTES: u32 = 256;

// @inline
function areAmong(bytes: v128, first: u8, count: u8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/** All ones for each of the next 16 bytes that may be a sign of a level. */
// @inline
function signsAt(at: usize): v128 {
  const before = v128.load(at - 1);
  const bytes = v128.load(at);
  // The point and the slash come just before the digits.
  const mayOpenWord = v128.or(areAmong(bytes, LETTER_A, LETTER_COUNT), areAmong(bytes, DOT, ZERO + 10 - DOT));
  const oddOpenings = v128.andnot(i8x16.eq(before, i8x16.splat(SPACE)), mayOpenWord);
  const colons = v128.and(i8x16.gt_s(before, i8x16.splat(AT_SIGN)), i8x16.eq(bytes, i8x16.splat(COLON)));
  const columnEnds = v128.or(i8x16.eq(bytes, i8x16.splat(TAB)), i8x16.eq(bytes, i8x16.splat(BAR)));
  return v128.or(v128.or(oddOpenings, colons), columnEnds);
}

/** If so, `findLevel` would find nothing. */
// @inline
export function isPairsWithoutLevel(start: usize, end: usize): bool {
  if (end - start <= VECTOR_BYTES || end - start > MOST_BYTES) return false;
  const keyLength = lettersAt(start, end);
  if (keyLength == 0 || load<u8>(start + keyLength) != EQUALS) return false;
  let signs = signsAt(end - VECTOR_BYTES);
  for (let at = start + keyLength; at < end - VECTOR_BYTES; at += VECTOR_BYTES) signs = v128.or(signs, signsAt(at));
  return !v128.any_true(signs);
}
