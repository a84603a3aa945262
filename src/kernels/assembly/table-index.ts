// The hash index of a table. The caller sees to it that it stays at most half full.
//
//   slot     record address u32 (0 if free), hash u32
//   bucket   four slots. The top bits of a key's hash give its bucket, and it takes the first free slot from there on.
import { Span, spanAt } from "./bytes";
import { FETCHED_BYTES, fetchingAddresses, LINE_BYTES, MOST_WARMED, warm } from "./cache";
import { CHUNK_BYTES, hashKey, hashShortKey, sameKey } from "./hash";
import { Record, Table } from "./table";

export const SLOT_BYTES: u32 = 8;
/** A bucket has 2^BUCKET_BITS slots, which are compared at once. An index has at least two buckets. */
export const BUCKET_BITS: u32 = 2;

/** Keys are looked up this many at a time, so that their cache misses overlap and their lines stay in cache. */
export const STRIDE: u32 = 128;
export const HASHES = memory.data(STRIDE * 4, 16);
/** For each key, the address of its bucket, and then of a record. */
export const CANDIDATES = memory.data(STRIDE * 4, 16);
const WARMED = memory.data(STRIDE * 4, 16);
/** A further line is not worth fetching for all records if only those with this many bytes in their first reach it. */
const LINE_SLACK: u32 = 8;

// @inline
export function hasKey(record: Record, key: usize, length: u32, usual: u32): bool {
  return record.keyLength == length && sameKey(record.key, key, length, usual);
}

/** Hashes keys from `at` on for as long as they are short, and returns the first other. */
function hashShortKeys(keys: usize, at: u32, end: u32, usual: u32): u32 {
  for (; at < end; at += 4) {
    const key = load<u64>(keys + 2 * at);
    if (u32(key >> 32) > CHUNK_BYTES) break;
    store<u32>(at, hashShortKey(usize(key), u32(key >> 32), usual), HASHES);
  }
  return at;
}

export function findBuckets(table: Table, keys: usize, end: u32, usual: u32): void {
  const index = table.index;
  const shift = 32 - table.indexBits;
  for (let at = hashShortKeys(keys, 0, end, usual); at < end; at += 4) {
    const key = load<u64>(keys + 2 * at);
    store<u32>(at, hashKey(usize(key), u32(key >> 32), usual), HASHES);
  }
  for (let at: u32 = 0; at < end; at += 16) {
    const buckets = i32x4.shl(i32x4.shr_u(v128.load(at, HASHES), shift + BUCKET_BITS), 3 + BUCKET_BITS);
    v128.store(at, i32x4.add(buckets, i32x4.splat(index)), CANDIDATES);
  }
}

/** No record has this address. It says that a key's bucket is full of others, so the key may lie past it. */
const LOOK_FURTHER: u32 = 1;
const IN_LAST_SLOT = memory.data<u32>([0, 0, 0, LOOK_FURTHER], 16);
/** Where in CANDIDATES the fours of keys are that have a LOOK_FURTHER. */
const UNSETTLED = memory.data((STRIDE + 1) * 4, 16);

/** The addresses in a key's bucket, with 0 where the hash is another, or LOOK_FURTHER in the last slot. */
// @inline
function matchesOf(at: u32, inLastSlot: v128): v128 {
  const bucket = load<usize>(at, CANDIDATES);
  const front = v128.load(bucket);
  const back = v128.load(bucket, 16);
  const isSame = i32x4.eq(i32x4.shuffle(front, back, 1, 3, 5, 7), v128.load32_splat(at, HASHES));
  return i32x4.min_u(i32x4.shuffle(front, back, 0, 2, 4, 6), v128.or(isSame, inLastSlot));
}

/** The greater of each two neighbours. */
// @inline
function greaterOfPairs(a: v128, b: v128): v128 {
  return i32x4.max_u(i32x4.shuffle(a, b, 0, 2, 4, 6), i32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** The first record past the bucket of this hash that has it too, or 0. */
// @inline
function probe(table: Table, hash: u32): u32 {
  const shift = 32 - table.indexBits;
  let slot = firstSlot(hash, shift) + (1 << BUCKET_BITS);
  let entry: u64;
  do {
    entry = load<u64>(table.index + ((slot++ & (u32(-1) >> shift)) << 3));
    if (entry == 0) break;
  } while (u32(entry >> 32) != hash);
  return u32(entry);
}

/**
 * For each key, a record whose hash is the same, or 0: nearly always the key's own, if it has one. A branch on the slot
 * that has it would often be mispredicted, so only the few keys that lie past their bucket take one.
 */
export function findCandidates(table: Table, end: u32): void {
  const inLastSlot = v128.load(IN_LAST_SLOT);
  const lookFurther = i32x4.splat(LOOK_FURTHER);
  let unsettledEnd = UNSETTLED;
  for (let at: u32 = 0; at < end; at += 16) {
    const front = greaterOfPairs(matchesOf(at, inLastSlot), matchesOf(at + 4, inLastSlot));
    const found = greaterOfPairs(front, greaterOfPairs(matchesOf(at + 8, inLastSlot), matchesOf(at + 12, inLastSlot)));
    v128.store(at, found, CANDIDATES);
    store<u32>(unsettledEnd, at);
    unsettledEnd += u32(v128.any_true(i32x4.eq(found, lookFurther))) << 2;
  }
  for (let listed = UNSETTLED; listed < unsettledEnd; listed += 4) {
    const four = load<u32>(listed);
    for (let lanes = i32x4.bitmask(i32x4.eq(v128.load(four, CANDIDATES), lookFurther)); lanes; lanes &= lanes - 1) {
      const at = four + 4 * ctz(lanes);
      store<u32>(at, probe(table, load<u32>(at, HASHES)), CANDIDATES);
    }
  }
}

/** Fetches the candidates, as far as so many bytes of their values. */
export function warmCandidates(keys: usize, end: u32, valueBytes: u32): void {
  const lastWord = i32x4.splat(offsetof<Record>() + valueBytes - 4);
  // The records of a table tend to be alike, so the first key tells how many lines one can lie in.
  const reach = min(offsetof<Record>() + spanAt(keys, 0).length + valueBytes, MOST_WARMED) + LINE_BYTES - LINE_SLACK;
  for (let done: u32 = 0; done < reach; done += FETCHED_BYTES) {
    for (let at: u32 = 0; at < end; at += 16) {
      const lengths = i32x4.shuffle(v128.load(keys + 2 * at), v128.load(keys + 2 * at, 16), 1, 3, 5, 7);
      const records = v128.load(at, CANDIDATES);
      const next = i32x4.add(fetchingAddresses(records), i32x4.splat(done));
      v128.store(at, i32x4.min_u(next, i32x4.add(records, i32x4.add(lengths, lastWord))), WARMED);
    }
    warm(WARMED, WARMED + end, 4);
  }
}

// @inline
function firstSlot(hash: u32, shift: u32): u32 {
  return (hash >> (shift + BUCKET_BITS)) << BUCKET_BITS;
}

/** The key's slot, or the free one where it belongs, with the hash written in. */
// @inline
export function findSlot(table: Table, key: Span, hash: u32): usize {
  const shift = 32 - table.indexBits;
  let slot = firstSlot(hash, shift);
  let address = table.index + (slot << 3);
  while (load<u32>(address) != 0) {
    if (load<u32>(address, 4) == hash && hasKey(load<Record>(address), key.start, key.length, 0)) return address;
    slot = (slot + 1) & (u32(-1) >> shift);
    address = table.index + (slot << 3);
  }
  store<u32>(address, hash, 4);
  return address;
}

/** Enters the slots of an old index into the table's new, zeroed one. */
export function moveSlots(table: Table, oldIndex: usize, oldSlots: u32): void {
  const index = table.index;
  const shift = 32 - table.indexBits;
  for (let old: u32 = 0; old < oldSlots; old++) {
    const entry = load<u64>(oldIndex + (old << 3));
    if (entry == 0) continue;
    let slot = firstSlot(u32(entry >> 32), shift);
    while (load<u64>(index + (slot << 3)) != 0) slot = (slot + 1) & (u32(-1) >> shift);
    store<u64>(index + (slot << 3), entry);
  }
}
