// Pairs as they lie in a block of a spill file: a header, the key, the value.
//
//   short header   key length u8, value length u8, shared u8
//   long header    255, key length u32, value length u32, shared u32
//
// `shared` is how many bytes the key has in common with the one before it, perhaps rounded down to four.
import { copy, LF, spanAt } from "./bytes";
import { outcome } from "./outcome";

export const LONG_HEADER: u32 = 255;
export const SHORT_HEADER_BYTES: u32 = 3;
export const LONG_HEADER_BYTES: u32 = 13;
/** `shared` may be rounded down to a multiple of this, since the merge compares keys a word at a time. */
export const SHARED_ROUNDING: u32 = 4;
/** In a batch's `shared` column: the key equals the one before it. */
export const SAME_KEY: u32 = u32(-1);

/** `shared` has a word for each pair of a batch. */
// @inline
export function repeatsKey(shared: usize, row: u32): bool {
  return load<u32>(shared + (row << 2)) == SAME_KEY;
}

/** Packs the pairs from `row` on that end before `limit`, and returns the first row that is left. */
export function packPairs(
  to: usize,
  limit: usize,
  keys: usize,
  values: usize,
  shared: usize,
  row: u32,
  count: u32,
): u32 {
  for (; row < count; row++) {
    const key = spanAt(keys, row);
    const value = spanAt(values, row);
    if (to + LONG_HEADER_BYTES + key.length + value.length > limit) break;
    const same = min(key.length, load<u32>(shared + (row << 2)));
    if (max(key.length, value.length) < LONG_HEADER) {
      store<u32>(to, key.length | (value.length << 8) | (same << 16));
      to += SHORT_HEADER_BYTES;
    } else {
      store<u8>(to, LONG_HEADER);
      store<u32>(to, key.length, 1);
      store<u32>(to, value.length, 5);
      store<u32>(to, same, 9);
      to += LONG_HEADER_BYTES;
    }
    to = copy(to, key.start, key.length);
    if (value.length != 0) to = copy(to, value.start, value.length);
  }
  outcome.packedEnd = to;
  return row;
}

/** Like `packPairs`, for output: each cell of a column, and an LF. */
export function packLines(to: usize, limit: usize, column: usize, row: u32, count: u32): u32 {
  for (; row < count; row++) {
    const line = spanAt(column, row);
    if (to + line.length >= limit) break;
    to = copy(to, line.start, line.length);
    store<u8>(to++, LF);
  }
  outcome.packedEnd = to;
  return row;
}

/** Keeps the first row of each key in a column of a sorted batch, and returns how many there are. */
export function firstOfEachKey(column: usize, shared: usize, count: u32): u32 {
  let kept: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u64>(column + (kept << 3), load<u64>(column + (row << 3)));
    kept += u32(!repeatsKey(shared, row));
  }
  return kept;
}

export function countKeys(shared: usize, count: u32): u32 {
  let keys: u32 = 0;
  for (let row: u32 = 0; row < count; row++) keys += u32(!repeatsKey(shared, row));
  return keys;
}

/** Fletcher's two sums, in 64-bit lanes: several times as fast as Node's CRC-32, and enough to notice damage. */
export function checksum(at: usize, length: u32): i32 {
  const end = at + length;
  let sums = i64x2.splat(0);
  let sumsOfSums = sums;
  let moreSums = sums;
  let moreSumsOfSums = sums;
  for (; at + 32 <= end; at += 32) {
    sums = i64x2.add(sums, v128.load(at));
    moreSums = i64x2.add(moreSums, v128.load(at, 16));
    sumsOfSums = i64x2.add(sumsOfSums, sums);
    moreSumsOfSums = i64x2.add(moreSumsOfSums, moreSums);
  }
  let state = stirIn(stirIn(stirIn(stirIn(length, sums), sumsOfSums), moreSums), moreSumsOfSums);
  for (; at < end; at++) state = stir(state, load<u8>(at));
  return i32(state >> 32);
}

function stir(state: u64, word: u64): u64 {
  return (rotl<u64>(state, 29) ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
}

function stirIn(state: u64, lanes: v128): u64 {
  return stir(stir(state, i64x2.extract_lane(lanes, 0)), i64x2.extract_lane(lanes, 1));
}
