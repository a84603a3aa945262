// A small cache from short keys to their states in a table. Each key has one place, where it replaces the one before.
//
//   entry   the key, filled up to ENTRY_KEY_BYTES with its length plus one; the address of its states u32
import { LANES, spanAt } from "./bytes";

const ENTRY_BYTES: u32 = 32;
/** Keys are shorter than this, so that their length is always there, and none is an entry of zeros. */
const ENTRY_KEY_BYTES: u32 = 28;
const ENTRY_BITS: u32 = 14;
export const RECENT_KEYS_BYTES: u32 = ENTRY_BYTES << ENTRY_BITS;
/** Constants that are loaded before a loop stay in registers. Others are built anew in each round. */
const MIX = memory.data<u64>([0x9e3779b97f4a7c15]);

/** Counts the bytes of an entry from 1, for the half at this offset. */
// @inline
function placesAt(offset: u8): v128 {
  return i8x16.add(v128.load(LANES), i8x16.splat(offset + 1));
}

/** One half of a key's entry. */
// @inline
function half(bytes: v128, length: u32, places: v128): v128 {
  const filler = i8x16.splat(i8(length + 1));
  return v128.bitselect(bytes, filler, i8x16.lt_u(places, filler));
}

// @inline
function entryOf(cache: usize, front: v128, back: v128, mix: u64): usize {
  const sums = i64x2.add(front, i64x2.shl(back, 3));
  const hash = (u64(i64x2.extract_lane(sums, 0)) ^ rotl<u64>(i64x2.extract_lane(sums, 1), 29)) * mix;
  return cache + usize(hash >> (64 - ENTRY_BITS)) * ENTRY_BYTES;
}

/** Writes the address of each known key's states to `states`. Lists the other rows, and returns how many they are. */
export function findRecentKeys(cache: usize, keys: usize, count: u32, states: usize, rowList: usize): u32 {
  const mix = load<u64>(MIX);
  const frontPlaces = placesAt(0);
  const backPlaces = placesAt(16);
  let missed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = load<u64>(keys + (row << 3));
    const length = u32(key >> 32);
    const front = half(v128.load(usize(key)), length, frontPlaces);
    const back = half(v128.load(usize(key), 16), length, backPlaces);
    const entry = entryOf(cache, front, back, mix);
    const knownBack = v128.load(entry, 16);
    const backDifferences = i32x4.replace_lane(v128.xor(knownBack, back), 3, u32(length >= ENTRY_KEY_BYTES));
    v128.store32_lane(states + (row << 2), knownBack, 3);
    if (v128.any_true(v128.or(v128.xor(v128.load(entry), front), backDifferences)))
      store<u32>(rowList + (missed++ << 2), row);
  }
  return missed;
}

/** `found` has the address of the states for each listed row. They go to `states`, and into the cache. */
export function noteRecentKeys(
  cache: usize,
  keys: usize,
  rowList: usize,
  count: u32,
  found: usize,
  states: usize,
): void {
  for (let at: u32 = 0; at < count << 2; at += 4) {
    const row = load<u32>(rowList + at);
    const address = load<u32>(found + at);
    store<u32>(states + (row << 2), address);
    const key = spanAt(keys, row);
    if (key.length >= ENTRY_KEY_BYTES) continue;
    const front = half(v128.load(key.start), key.length, placesAt(0));
    const back = half(v128.load(key.start, 16), key.length, placesAt(16));
    const entry = entryOf(cache, front, back, load<u64>(MIX));
    v128.store(entry, front);
    v128.store(entry, i32x4.replace_lane(back, 3, address), 16);
  }
}
