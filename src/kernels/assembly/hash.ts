// Hashes keys, and tells whether two are the same, a vector at a time.
//
// A branch on each key's length would often be mispredicted. So the keys of a stride all take at least the vectors that
// its `usual` key needs, with the bytes past their end masked. Those count for nothing, so the results are the same.
import { maskOfFirst, sumOfLengths } from "./bytes";

export const CHUNK_BYTES: u32 = 48;
const MIX: u64 = 0x9e3779b97f4a7c15;
/** A random odd factor for each four bytes of a chunk. */
const FACTORS = memory.data<u32>(
  [
    0xd6e8feb9, 0x6659fd93, 0xa0761d65, 0x78bd642f, 0xe7037ed1, 0xa0b428db, 0x8ebc6af1, 0x9c88c6e3, 0x589965cd,
    0x75374cc3, 0xc2b2ae3d, 0x27d4eb4f,
  ],
  16,
);

/** The first SAMPLED_KEYS keys stand for all. A length is rare if at most one in RARE_AMONG of them reaches it. */
const SAMPLED_KEYS: u32 = 32;
const RARE_AMONG: u32 = 16;

/** 0, 16 or 32: where the last vector of all but rare keys begins. */
export function usualReach(keys: usize, count: u32): u32 {
  count = min(count, SAMPLED_KEYS);
  let pastOne = i32x4.splat(0);
  let pastTwo = pastOne;
  for (const end = keys + (count << 3); keys + 16 <= end; keys += 16) {
    const spans = v128.load(keys);
    pastOne = i32x4.sub(pastOne, i32x4.ge_u(spans, i32x4.splat(16)));
    pastTwo = i32x4.sub(pastTwo, i32x4.ge_u(spans, i32x4.splat(32)));
  }
  if (sumOfLengths(pastTwo) * RARE_AMONG > count) return 32;
  return sumOfLengths(pastOne) * RARE_AMONG > count ? 16 : 0;
}

// @inline
function weighed(at: usize, mask: usize, offset: u32): v128 {
  const words = v128.and(v128.load(at + offset), v128.load(mask + offset));
  const factors = v128.load(FACTORS + offset);
  return i64x2.add(i64x2.extmul_low_i32x4_u(words, factors), i64x2.extmul_high_i32x4_u(words, factors));
}

// @inline
function mixChunk(state: u64, at: usize, length: u32, usual: u32): u64 {
  const mask = maskOfFirst(length);
  let sums = weighed(at, mask, 0);
  if ((length | usual) >= 16) {
    sums = i64x2.add(sums, weighed(at, mask, 16));
    if ((length | usual) >= 32) sums = i64x2.add(sums, weighed(at, mask, 32));
  }
  state = (state + i64x2.extract_lane(sums, 0)) ^ rotl<u64>(i64x2.extract_lane(sums, 1), 21);
  return (state ^ (state >> 32)) * MIX;
}

/** The hash of a key of up to CHUNK_BYTES, which takes no loop. */
// @inline
export function hashShortKey(at: usize, length: u32, usual: u32): u32 {
  return u32(mixChunk(length, at, length, usual) >> 32);
}

// @inline
export function hashKey(at: usize, length: u32, usual: u32): u32 {
  let state = u64(length);
  if (length > CHUNK_BYTES) {
    do {
      state = mixChunk(state, at, CHUNK_BYTES, 0);
      at += CHUNK_BYTES;
    } while ((length -= CHUNK_BYTES) > CHUNK_BYTES);
  }
  return u32(mixChunk(state, at, length, usual) >> 32);
}

// @inline
function difference(a: usize, b: usize, mask: usize, offset: u32): v128 {
  return v128.and(v128.xor(v128.load(a + offset), v128.load(b + offset)), v128.load(mask + offset));
}

/** For keys that are nearly always the same, so nothing is gained by looking before the end. */
// @inline
export function sameKey(a: usize, b: usize, length: u32, usual: u32): bool {
  let differences = i8x16.splat(0);
  if (length > CHUNK_BYTES) {
    do {
      differences = v128.or(differences, v128.xor(v128.load(a), v128.load(b)));
      a += 16;
      b += 16;
    } while ((length -= 16) > CHUNK_BYTES);
  }
  const mask = maskOfFirst(length);
  differences = v128.or(differences, difference(a, b, mask, 0));
  if ((length | usual) >= 16) {
    differences = v128.or(differences, difference(a, b, mask, 16));
    if ((length | usual) >= 32) differences = v128.or(differences, difference(a, b, mask, 32));
  }
  return !v128.any_true(differences);
}
