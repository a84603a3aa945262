// A stable sort of a table's records by key. It moves 16-byte entries by radix, most significant bits first,
// and looks at the keys again only where seven bytes have not told two entries apart. It finishes the entries from
// the front, a batch at a time, so that a record is fetched once for its last comparisons and for being written.
import { commonPrefix, lesser, loadBigEndian, setSpan } from "./bytes";
import { warm } from "./cache";
import { hadoopHash, hadoopHashOfFields } from "./keys";
import { SAME_KEY } from "./run";
import { Record, Table } from "./table";

@unmanaged
export class Entry {
  /** Seven key bytes from the current depth, big-endian, then how many bytes are left there: 8 means more than 7. */
  prefix: u64;
  record: Record;
  keyLength: u32;
}

/** Entries that are still to be sorted. The note is kept in their part of the spare array, which is unused until then. */
@unmanaged
class Pending {
  next: usize;
  count: u32;
  depth: u32;
}

const ENTRY_BYTES: u32 = offsetof<Entry>();
const PREFIX_BYTES: u32 = 7;
const GOES_ON: u8 = 8;
const INSERTION_LIMIT: u32 = 20;
const WARMED_ENTRIES: u32 = 512;
const WARMED: usize = memory.data(4 * WARMED_ENTRIES, 16);
/** Copying a record, which goes by whole vectors, reads about this far past its end. */
const OVERREAD_BYTES: u32 = 24;
const MAX_RADIX_BITS: u32 = 11;
const BUCKETS: usize = memory.data(4 << MAX_RADIX_BITS, 16);

/** A sort that is under way. Another may run between two of its batches, as when a combiner's table fills. */
@unmanaged
export class Sort {
  /** The list of pending ranges is in the order of the entries. */
  firstPending: usize;
  toSpare: usize;
  entriesEnd: usize;
  warmedTo: usize;
}

/** The one that the current call works on. */
let sort = changetype<Sort>(0);
/** Where the list's link to the next range that is postponed belongs. */
let link: usize = 0;

// @inline
function entryAt(address: usize): Entry {
  return changetype<Entry>(address);
}

// @inline
function prefixAt(entry: Entry, depth: u32): u64 {
  const left = entry.keyLength - depth;
  const bytes = loadBigEndian(entry.record.key + depth) & ~(u64(-1) >> (8 * lesser(left, PREFIX_BYTES)));
  return bytes | lesser(left, GOES_ON);
}

/** Skips what all keys have in common from `depth` on, and loads the prefixes there. Returns that depth. */
function loadPrefixes(start: usize, end: usize, depth: u32): u32 {
  const first = entryAt(start).record.key + depth;
  let common = entryAt(start).keyLength - depth;
  for (let at = start + ENTRY_BYTES; at < end && common != 0; at += ENTRY_BYTES) {
    common = commonPrefix(first, entryAt(at).record.key + depth, min(common, entryAt(at).keyLength - depth));
  }
  depth += common;
  for (let at = start; at < end; at += ENTRY_BYTES) entryAt(at).prefix = prefixAt(entryAt(at), depth);
  return depth;
}

// @inline
function postpone(start: usize, end: usize, depth: u32): void {
  const range = changetype<Pending>(start + sort.toSpare);
  range.next = load<usize>(link);
  range.count = u32(end - start) / ENTRY_BYTES;
  range.depth = depth;
  store<usize>(link, start);
  link = changetype<usize>(range) + offsetof<Pending>("next");
}

/** Sorts by prefix, and postpones each group that the prefix leaves tied. */
// @inline
function insertionSort(start: usize, end: usize, depth: u32): void {
  for (let at = start + ENTRY_BYTES; at < end; at += ENTRY_BYTES) {
    const prefix = entryAt(at).prefix;
    const moved = v128.load(at);
    let gap = at;
    for (; gap > start && entryAt(gap - ENTRY_BYTES).prefix > prefix; gap -= ENTRY_BYTES) {
      v128.store(gap, v128.load(gap - ENTRY_BYTES));
    }
    v128.store(gap, moved);
  }
  for (let at = start; at < end;) {
    const prefix = entryAt(at).prefix;
    const group = at;
    do at += ENTRY_BYTES;
    while (at < end && entryAt(at).prefix == prefix);
    if (at - group > ENTRY_BYTES && u8(prefix) == GOES_ON) postpone(group, at, depth);
  }
}

// @inline
function bucketOf(at: usize, shift: u64, mask: u32): usize {
  return BUCKETS + ((u32(entryAt(at).prefix >> shift) & mask) << 2);
}

/** Distributes by the highest bits in which the prefixes differ. */
function radixPass(start: usize, end: usize, depth: u32, differences: u64): void {
  const differing = 64 - u32(clz(differences));
  const bits = min(min(differing, MAX_RADIX_BITS), 33 - clz(u32(end - start) / ENTRY_BYTES));
  const shift = u64(differing - bits);
  const mask = (1 << bits) - 1;
  const bucketsEnd = BUCKETS + (4 << bits);
  const spare = sort.toSpare;

  for (let bucket = BUCKETS; bucket < bucketsEnd; bucket += 16) v128.store(bucket, i8x16.splat(0));
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const bucket = bucketOf(at, shift, mask);
    store<u32>(bucket, load<u32>(bucket) + ENTRY_BYTES);
    v128.store(at + spare, v128.load(at));
  }
  for (let bucket = BUCKETS, place = start; bucket < bucketsEnd; bucket += 4) {
    const bytes = load<u32>(bucket);
    store<u32>(bucket, place);
    place += bytes;
  }
  for (let at = start + spare; at < end + spare; at += ENTRY_BYTES) {
    const bucket = bucketOf(at, shift, mask);
    const place = load<u32>(bucket);
    v128.store(place, v128.load(at));
    store<u32>(bucket, place + ENTRY_BYTES);
  }

  // Small buckets that lie side by side are finished together, which saves a badly predicted branch for each.
  let small = start;
  for (let bucket = BUCKETS, from = start; bucket < bucketsEnd; bucket += 4) {
    const to = load<u32>(bucket);
    if (to - from > INSERTION_LIMIT * ENTRY_BYTES) {
      insertionSort(small, from, depth);
      postpone(from, to, depth);
      small = to;
    }
    from = to;
  }
  insertionSort(small, end, depth);
}

/** Begins to sort by the key bytes from `depth` on. `spare` is as large as the entries, and lies after them. */
export function startSort(state: Sort, entries: usize, count: u32, spare: usize, depth: u32): void {
  sort = state;
  sort.toSpare = spare - entries;
  sort.entriesEnd = entries + count * ENTRY_BYTES;
  sort.warmedTo = entries;
  store<usize>((link = changetype<usize>(sort)), 0);
  if (count > 1) postpone(entries, sort.entriesEnd, loadPrefixes(entries, sort.entriesEnd, depth));
}

/** Fetches the records of the next entries, unless those from `start` to `end` are in the cache already. */
function warmRecords(start: usize, end: usize): void {
  if (end <= sort.warmedTo || end - start > WARMED_ENTRIES * ENTRY_BYTES) return;
  const first = entryAt(start).record;
  let at = max(start, sort.warmedTo);
  let listEnd = WARMED;
  sort.warmedTo = min(sort.entriesEnd, start + WARMED_ENTRIES * ENTRY_BYTES);
  for (; at < sort.warmedTo; at += ENTRY_BYTES, listEnd += 4) store<Record>(listEnd, entryAt(at).record);
  // Records tend to be alike, so the size of the first serves for all.
  warm(WARMED, listEnd, u32(first.end - changetype<usize>(first)) + OVERREAD_BYTES);
}

/** Sorts the first pending range some more. */
function sortPending(start: usize): void {
  const range = changetype<Pending>(start + sort.toSpare);
  const end = start + range.count * ENTRY_BYTES;
  const first = entryAt(start).prefix;
  store<usize>((link = changetype<usize>(sort)), range.next);
  let differences: u64 = 0;
  for (let at = start + ENTRY_BYTES; at < end; at += ENTRY_BYTES) differences |= entryAt(at).prefix ^ first;
  if (differences == 0) {
    if (u8(first) != GOES_ON) return;
    warmRecords(start, end);
    postpone(start, end, loadPrefixes(start, end, range.depth + PREFIX_BYTES));
  } else if (range.count <= INSERTION_LIMIT) insertionSort(start, end, range.depth);
  else {
    // The pass scatters the warmed entries among the others.
    if (end > sort.warmedTo) sort.warmedTo = min(sort.warmedTo, start);
    radixPass(start, end, range.depth, differences);
  }
}

// A partition rule from 0 up is a number of text fields to hash, so the other two rules are negative.
/** The partition is the number that the key begins with. */
export const BY_PREFIX = -2;
/** The partition follows from Hadoop's hash of the key. */
export const BY_WHOLE_KEY = -1;
export const PARTITION_PREFIX_BYTES: u32 = sizeof<u16>();
/** As a prefix: hash the rest of the key. */
export const HASH_THE_REST: u32 = 0xffff;

// @inline
function partitionOf(record: Record, rule: i32, partitions: u32): u32 {
  if (rule == BY_PREFIX && load<u16>(record.key) != HASH_THE_REST) return load<u16>(record.key);
  const skip: u32 = rule == BY_PREFIX ? PARTITION_PREFIX_BYTES : 0;
  const hash =
    rule > BY_WHOLE_KEY ? hadoopHashOfFields(record.key, rule) : hadoopHash(record.key + skip, record.keyLength - skip);
  return u32(hash & 0x7fffffff) % partitions;
}

/**
 * Makes an entry for each record, partition after partition, and writes where each partition's entries end to
 * `ends`. `rule` is BY_PREFIX, BY_WHOLE_KEY or the number of text fields to hash.
 */
export function listEntries(table: Table, entries: usize, spare: usize, rule: i32, partitions: u32, ends: usize): void {
  const listed = partitions == 1 ? entries : spare;
  let listedEnd = listed;
  memory.fill(ends, 0, partitions << 2);
  for (let record = changetype<Record>(table.heap); changetype<usize>(record) < table.top; listedEnd += ENTRY_BYTES) {
    const entry = entryAt(listedEnd);
    entry.record = record;
    entry.keyLength = record.keyLength;
    if (partitions > 1) {
      const end = ends + (partitionOf(record, rule, partitions) << 2);
      // Until the sort begins, `prefix` is free to remember the partition.
      entry.prefix = end;
      store<u32>(end, load<u32>(end) + ENTRY_BYTES);
    }
    record = changetype<Record>(record.end);
  }
  if (partitions == 1) {
    store<u32>(ends, listedEnd);
    return;
  }
  for (let end = ends, place = entries; end < ends + (partitions << 2); end += 4) {
    const bytes = load<u32>(end);
    store<u32>(end, place);
    place += bytes;
  }
  for (let at = listed; at < listedEnd; at += ENTRY_BYTES) {
    const end = usize(entryAt(at).prefix);
    v128.store(load<u32>(end), v128.load(at));
    store<u32>(end, load<u32>(end) + ENTRY_BYTES);
  }
}

/** Finishes the sort of the next entries, and turns them into a batch of pairs, without the first `skip` bytes of each key. */
export function listPairs(
  state: Sort,
  entries: usize,
  count: u32,
  isFirst: bool,
  skip: u32,
  keys: usize,
  values: usize,
  shared: usize,
): void {
  const end = entries + count * ENTRY_BYTES;
  sort = state;
  // The 0 that ends the list wraps round to the largest address.
  while (sort.firstPending - 1 < end - 1) sortPending(sort.firstPending);
  warmRecords(entries, end);
  for (let row: u32 = 0; row < count; row++) {
    const entry = entryAt(entries + row * ENTRY_BYTES);
    const value = entry.record.key + entry.keyLength;
    setSpan(keys, row, entry.record.key + skip, value);
    setSpan(values, row, value, value + entry.record.valueLength);
  }
  store<u32>(shared, 0);
  for (let row = u32(isFirst); row < count; row++) {
    const entry = entryAt(entries + row * ENTRY_BYTES);
    const before = entryAt(entries + row * ENTRY_BYTES - ENTRY_BYTES);
    const length = entry.keyLength - skip;
    const same = commonPrefix(
      entry.record.key + skip,
      before.record.key + skip,
      lesser(length, before.keyLength - skip),
    );
    store<u32>(shared + (row << 2), same | (SAME_KEY * u32(same == length)));
  }
}
