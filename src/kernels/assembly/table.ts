// Where a map task collects pairs: a heap of records in order of arrival, and optionally a hash index over it.
// Without the index it is a plain sort buffer.
//
//   record   key length u32, value length u32, key, value (aggregate states, then other bytes), padding to 4
//   slot     record address u32 (0 if free), hash u32; a key's first slot is given by the top bits of its hash
//
// The caller sees to it that the heap has room for a batch, that the index stays at most half full, and that a slot of
// zeros follows it.
import { compareBytes, copy, Span, spanAt } from "./bytes";
import { warm } from "./cache";
import { hashKey, sameKey, usualReach } from "./hash";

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

export const SLOT_BYTES: u32 = 8;
/** Records begin at multiples of this. */
export const RECORD_ALIGNMENT: u32 = 4;

// @inline
function padded(address: usize): usize {
  return (address + (RECORD_ALIGNMENT - 1)) & ~(RECORD_ALIGNMENT - 1);
}

/** Keys are looked up this many at a time, so that their cache misses overlap and their lines stay in cache. */
export const STRIDE: u32 = 128;
export const HASHES = memory.data(STRIDE * 4, 16);
/** For each key, the address of its first slot, and then of a record. */
export const CANDIDATES = memory.data(STRIDE * 4, 16);

// @inline
export function hasKey(record: Record, key: usize, length: u32, usual: u32): bool {
  return record.keyLength == length && sameKey(record.key, key, length, usual);
}

// @inline
export function append(table: Table, key: Span, stateBytes: u32, values: usize, row: u32): Record {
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

/** Adds a record that the index does not know, with a value of zeros. Returns the value's address. */
export function appendBlank(table: Table, key: Span, valueBytes: u32): usize {
  return append(table, key, valueBytes, 0, 0).value;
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

// @inline
export function findFirstSlots(table: Table, keys: usize, end: u32, usual: u32): void {
  const index = table.index;
  const shift = 32 - table.indexBits;
  for (let at: u32 = 0; at < end; at += 4) {
    const key = load<u64>(keys + 2 * at);
    store<u32>(at, hashKey(usize(key), u32(key >> 32), usual), HASHES);
  }
  for (let at: u32 = 0; at < end; at += 16) {
    const slots = i32x4.shl(i32x4.shr_u(v128.load(at, HASHES), shift), 3);
    v128.store(at, i32x4.add(slots, i32x4.splat(index)), CANDIDATES);
  }
}

/** For each key, the first record whose hash is the same: nearly always the key's own, if it has one. */
// @inline
export function findCandidates(table: Table, end: u32): void {
  const index = table.index;
  const indexEnd = index + (SLOT_BYTES << table.indexBits);
  for (let at: u32 = 0; at < end; at += 4) {
    const hash = load<u32>(at, HASHES);
    let slot: usize = load<u32>(at, CANDIDATES);
    // Many keys are in their second slot, and a branch on that would be mispredicted.
    slot += u32(load<u32>(slot, 4) != hash) << 3;
    let entry = load<u64>(slot);
    if (u32(entry >> 32) != hash) entry = probe(load<u32>(at, CANDIDATES), hash, index, indexEnd);
    store<u32>(at, u32(entry), CANDIDATES);
  }
}

function probe(slot: usize, hash: u32, index: usize, indexEnd: usize): u64 {
  let entry = load<u64>(slot);
  while (entry != 0) {
    if (u32(entry >> 32) == hash) break;
    slot = slot + SLOT_BYTES == indexEnd ? index : slot + SLOT_BYTES;
    entry = load<u64>(slot);
  }
  return entry;
}

/** The key's slot, or the free one where it belongs, with the hash written in. */
// @inline
export function findSlot(table: Table, key: Span, hash: u32): usize {
  const shift = 32 - table.indexBits;
  let slot = hash >> shift;
  let address = table.index + (slot << 3);
  while (load<u32>(address) != 0) {
    if (load<u32>(address, 4) == hash && hasKey(load<Record>(address), key.start, key.length, 0)) return address;
    slot = (slot + 1) & (u32(-1) >> shift);
    address = table.index + (slot << 3);
  }
  store<u32>(address, hash, 4);
  return address;
}

/** Which of a key's values `putPairs` keeps. The least and the greatest go by their bytes. */
export const KEEP_FIRST: u32 = 0;
export const KEEP_LAST: u32 = 1;
export const KEEP_LEAST: u32 = 2;
export const KEEP_GREATEST: u32 = 3;

// @inline
function replaces(keep: u32, value: Span, record: Record): bool {
  if (keep == KEEP_LAST) return true;
  const order = compareBytes(value.start, value.length, record.value, record.valueLength);
  return keep == KEEP_LEAST ? order < 0 : order > 0;
}

/** The record of a key that is new, or whose value is to be replaced. */
function place(table: Table, key: Span, hash: u32, stateBytes: u32, values: usize, row: u32, keep: u32): Record {
  const slot = findSlot(table, key, hash);
  let record = changetype<Record>(load<u32>(slot));
  if (changetype<usize>(record) != 0) {
    if (keep == KEEP_FIRST) return record;
    const value = spanAt(values, row);
    if (!replaces(keep, value, record)) return record;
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
 * `stateBytes` of zeros, then the row's cell of `values` if that is not 0. `keep` says which cell wins.
 */
export function putPairs(
  table: Table,
  keys: usize,
  values: usize,
  count: u32,
  stateBytes: u32,
  keep: u32,
  states: usize,
): void {
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const strideKeys = keys + (first << 3);
    const strideStates = states + (first << 2);
    const end = min(STRIDE, count - first) << 2;
    const usual = usualReach(strideKeys, end >> 2);
    findFirstSlots(table, strideKeys, end, usual);
    warm(CANDIDATES, CANDIDATES + end, 4);
    findCandidates(table, end);
    // The records of a table tend to be alike, so the first key tells about where each ends.
    warm(CANDIDATES, CANDIDATES + end, offsetof<Record>() + spanAt(strideKeys, 0).length + stateBytes);
    for (let at: u32 = 0; at < end; at += 4) {
      const key = load<u64>(strideKeys + 2 * at);
      const length = u32(key >> 32);
      let record = load<Record>(at, CANDIDATES);
      if (keep != KEEP_FIRST || changetype<usize>(record) == 0 || !hasKey(record, usize(key), length, usual)) {
        const row = first + (at >> 2);
        record = place(table, spanAt(keys, row), load<u32>(at, HASHES), stateBytes, values, row, keep);
      }
      store<usize>(strideStates + at, record.key + length);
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
