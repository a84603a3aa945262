// Where a map task collects pairs: a heap of records in order of arrival, and optionally a hash index over it.
// Without the index it is a plain sort buffer.
//
//   record   key length u32, value length u32, key, value (aggregate states, then other bytes), padding to 4
//   slot     record address u32 (0 if free), hash u32; a key's first slot is given by the top bits of its hash
//
// The caller sees to it that the heap has room for a batch, and that the index stays at most half full.
import { copy, maskOfFirst, Span, spanAt } from "./bytes";

@unmanaged
export class Table {
  heap: usize;
  top: usize;
  recordCount: u32;
  index: usize;
  /** The index has 2^indexBits slots. 0 turns it off. */
  indexBits: u32;
}

@unmanaged
export class Record {
  keyLength: u32;
  valueLength: u32;

  @inline get key(): usize {
    return changetype<usize>(this) + offsetof<Record>();
  }

  @inline get value(): usize {
    return this.key + this.keyLength;
  }

  @inline get end(): usize {
    return padded(this.value + this.valueLength);
  }
}

// @inline
function padded(address: usize): usize {
  return (address + 3) & ~3;
}

/** Keys are looked up this many at a time, so that their cache misses overlap and their lines stay in cache. */
const STRIDE: u32 = 128;
const MOST_WARMED: u32 = 384;
const HASHES = memory.data(STRIDE * 4, 16);
/** For each key, the address of its first slot, and then of a record. */
const CANDIDATES = memory.data(STRIDE * 4, 16);
/** Loads that only warm the cache end up here, or the compiler would drop them. */
const SINK: usize = memory.data(8, 8);

const MIX_A: u64 = 0x9e3779b97f4a7c15;
const MIX_B: u64 = 0xd6e8feb86659fd93;

// @inline
function mix(state: u64, low: u64, high: u64): u64 {
  const first = (state ^ low) * MIX_A;
  return (first ^ (first >> 32) ^ rotl<u64>(high * MIX_B, 29)) * MIX_B;
}

// @inline
function hashKey(at: usize, length: u32): u32 {
  let state = u64(length) << 56;
  for (; length > 16; length -= 16, at += 16)
    state = rotl<u64>(state * MIX_A + mix(length, load<u64>(at), load<u64>(at, 8)), 29);
  const keep = maskOfFirst(length);
  return u32(mix(state, load<u64>(at) & load<u64>(keep), load<u64>(at, 8) & load<u64>(keep, 8)) >> 32);
}

/** For over 16 bytes that are nearly always the same, so nothing is gained by looking before the end. */
// @inline
function sameLongBytes(a: usize, b: usize, length: u32): bool {
  let difference = v128.xor(v128.load(a + length - 16), v128.load(b + length - 16));
  let done: u32 = 0;
  do difference = v128.or(difference, v128.xor(v128.load(a + done), v128.load(b + done)));
  while ((done += 16) < length - 16);
  return !v128.any_true(difference);
}

// @inline
function hasKey(record: Record, key: Span): bool {
  const length = key.length;
  if (record.keyLength != length) return false;
  if (length > 16) return sameLongBytes(record.key, key.start, length);
  const difference = v128.xor(v128.load(record.key), v128.load(key.start));
  return !v128.any_true(v128.and(difference, v128.load(maskOfFirst(length))));
}

// @inline
function append(table: Table, key: Span, stateBytes: u32, values: usize, row: u32): Record {
  const record = changetype<Record>(table.top);
  const states = copy(record.key, key.start, key.length);
  for (let done: u32 = 0; done < stateBytes; done += 16) v128.store(states + done, i8x16.splat(0));
  let end = states + stateBytes;
  if (values) end = copy(end, spanAt(values, row).start, spanAt(values, row).length);
  record.keyLength = key.length;
  record.valueLength = u32(end - states);
  table.top = padded(end);
  table.recordCount++;
  return record;
}

export function appendPairs(
  table: Table,
  keys: usize,
  values: usize,
  count: u32,
  stateBytes: u32,
  states: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    store<usize>(states + (row << 2), append(table, spanAt(keys, row), stateBytes, values, row).value);
  }
}

/**
 * Loads what lies `offset` after each of a stride's addresses. In a large table these loads miss the cache, and the
 * fewer instructions there are between them, the more of them overlap.
 */
// @inline
function warm(end: u32, offset: u32): void {
  let warmed: u32 = 0;
  for (let at: u32 = 0; at < end; at += 16) {
    const first = load<u64>(at, CANDIDATES);
    const second = load<u64>(at + 8, CANDIDATES);
    warmed ^= load<u32>(u32(first) + offset) ^ load<u32>(u32(first >> 32) + offset);
    warmed ^= load<u32>(u32(second) + offset) ^ load<u32>(u32(second >> 32) + offset);
  }
  store<u32>(SINK, load<u32>(SINK) ^ warmed);
}

/** For each key, the first record whose hash is the same: nearly always the key's own, if it has one. */
// @inline
function findCandidates(table: Table, keys: usize, count: u32, stateBytes: u32): void {
  const index = table.index;
  const indexEnd = index + (8 << table.indexBits);
  const shift = 32 - table.indexBits;
  const end = count << 2;
  for (let at: u32 = 0; at < end; at += 4) {
    const key = load<u64>(keys + 2 * at);
    const hash = hashKey(usize(key), u32(key >> 32));
    store<u32>(at, hash, HASHES);
    store<u32>(at, index + ((hash >> shift) << 3), CANDIDATES);
  }
  warm(end, 0);
  for (let at: u32 = 0; at < end; at += 4) {
    const hash = load<u32>(at, HASHES);
    let slot: usize = load<u32>(at, CANDIDATES);
    let entry = load<u64>(slot);
    while (u32(entry >> 32) != hash) {
      if (entry == 0) break;
      slot = slot + 8 == indexEnd ? index : slot + 8;
      entry = load<u64>(slot);
    }
    store<u32>(at, u32(entry), CANDIDATES);
  }
  // The records of a table tend to be alike, so the first key tells about where each ends.
  const last = min<u32>(spanAt(keys, 0).length + stateBytes, MOST_WARMED) + 4;
  for (let offset: u32 = 0; offset < last; offset += 64) warm(end, offset);
  warm(end, last);
}

/** The key's slot, or the free one where it belongs, with the hash written in. */
// @inline
function findSlot(table: Table, key: Span, hash: u32): usize {
  const shift = 32 - table.indexBits;
  let slot = hash >> shift;
  let address = table.index + (slot << 3);
  while (load<u32>(address) != 0) {
    if (load<u32>(address, 4) == hash && hasKey(load<Record>(address), key)) return address;
    slot = (slot + 1) & (u32(-1) >> shift);
    address = table.index + (slot << 3);
  }
  store<u32>(address, hash, 4);
  return address;
}

/** The record of a key that is new, or whose value is to be replaced. */
function place(table: Table, key: Span, hash: u32, stateBytes: u32, values: usize, row: u32, replace: bool): Record {
  const slot = findSlot(table, key, hash);
  let record = changetype<Record>(load<u32>(slot));
  if (changetype<usize>(record) != 0) {
    if (!replace) return record;
    const value = spanAt(values, row);
    if (padded(record.value + value.length) == record.end) {
      memory.copy(record.value, value.start, value.length);
      record.valueLength = value.length;
      return record;
    }
    // The old record stays in the heap. It sorts before the new one, so the reducer still ends on the right value.
  }
  record = append(table, key, stateBytes, values, row);
  store<u32>(slot, changetype<u32>(record));
  return record;
}

/**
 * Finds or makes the record of each key, and writes the address of its value to `states`. A new record's value is
 * `stateBytes` of zeros, then the row's cell of `values` if that is not 0. With `replace`, the last cell wins.
 */
export function putPairs(
  table: Table,
  keys: usize,
  values: usize,
  count: u32,
  stateBytes: u32,
  replace: bool,
  states: usize,
): void {
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const stride = min(STRIDE, count - first);
    findCandidates(table, keys + (first << 3), stride, stateBytes);
    for (let index: u32 = 0; index < stride; index++) {
      const row = first + index;
      const key = spanAt(keys, row);
      let record = load<Record>(index << 2, CANDIDATES);
      if (u32(changetype<usize>(record) == 0) | u32(replace) | u32(!hasKey(record, key))) {
        record = place(table, key, load<u32>(index << 2, HASHES), stateBytes, values, row, replace);
      }
      store<usize>(states + (row << 2), record.value);
    }
  }
}

/** Enters the slots of an old index into the table's new, zeroed one. */
export function moveSlots(table: Table, oldIndex: usize, oldSlots: u32): void {
  const index = table.index;
  const shift = 32 - table.indexBits;
  for (let old: u32 = 0; old < oldSlots; old++) {
    const entry = load<u64>(oldIndex + (old << 3));
    if (entry == 0) continue;
    let slot = u32(entry >> 32) >> shift;
    while (load<u64>(index + (slot << 3)) != 0) slot = (slot + 1) & (u32(-1) >> shift);
    store<u64>(index + (slot << 3), entry);
  }
}
