// What `sort --check` does with a batch: it compares neighbouring keys, and adds up the records' hashes.
//
// The hash is XXH64 with seed 0. Users keep checksums and may work them out with other tools, so it must never change.
import { compareBytes, spanAt } from "./bytes";

const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;
const STRIPE_BYTES: u32 = 32;

/** The first row whose key is less than the one above it, or `count`. */
export function firstDescent(keys: usize, count: u32): u32 {
  for (let row: u32 = 1; row < count; row++) {
    const above = spanAt(keys, row - 1);
    const own = spanAt(keys, row);
    if (compareBytes(above.start, above.length, own.start, own.length) > 0) return row;
  }
  return count;
}

// @inline
function round(lane: u64, word: u64): u64 {
  return rotl<u64>(lane + word * PRIME_2, 31) * PRIME_1;
}

// @inline
function mergeLane(state: u64, lane: u64): u64 {
  return (state ^ round(0, lane)) * PRIME_1 + PRIME_4;
}

// @inline
function hashStripes(at: usize, end: usize): u64 {
  let a: u64 = PRIME_1 + PRIME_2;
  let b: u64 = PRIME_2;
  let c: u64 = 0;
  let d: u64 = 0 - PRIME_1;
  for (; at < end; at += STRIPE_BYTES) {
    a = round(a, load<u64>(at));
    b = round(b, load<u64>(at, 8));
    c = round(c, load<u64>(at, 16));
    d = round(d, load<u64>(at, 24));
  }
  const state = rotl<u64>(a, 1) + rotl<u64>(b, 7) + rotl<u64>(c, 12) + rotl<u64>(d, 18);
  return mergeLane(mergeLane(mergeLane(mergeLane(state, a), b), c), d);
}

// @inline
function xxh64(start: usize, length: u32): u64 {
  const end = start + length;
  let at = end - (length % STRIPE_BYTES);
  let state = (at > start ? hashStripes(start, at) : PRIME_5) + u64(length);
  for (; at + 8 <= end; at += 8) state = rotl<u64>(state ^ round(0, load<u64>(at)), 27) * PRIME_1 + PRIME_4;
  if (at + 4 <= end) {
    state = rotl<u64>(state ^ (u64(load<u32>(at)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
    at += 4;
  }
  for (; at < end; at++) state = rotl<u64>(state ^ (u64(load<u8>(at)) * PRIME_5), 11) * PRIME_1;
  state = (state ^ (state >> 33)) * PRIME_2;
  state = (state ^ (state >> 29)) * PRIME_3;
  return state ^ (state >> 32);
}

/** Adds the hash of each cell to the 64-bit number at `total`, which wraps around. */
export function addHashes(cells: usize, count: u32, total: usize): void {
  let sum = load<u64>(total);
  for (let row: u32 = 0; row < count; row++) sum += xxh64(spanAt(cells, row).start, spanAt(cells, row).length);
  store<u64>(total, sum);
}
