// Adds pairs to a table by its index, so that each key has one record.
import { compareBytes, Span, spanAt } from "./bytes";
import { warm } from "./cache";
import { usualReach } from "./hash";
import { append, padded, Record, Table } from "./table";
import {
  CANDIDATES,
  findBuckets,
  findCandidates,
  findSlot,
  HASHES,
  hasKey,
  STRIDE,
  warmCandidates,
} from "./table-index";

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
 * Takes candidates from `at` on for as long as they have their keys, and returns the first other. The loop has no
 * call, which would cost it its registers.
 */
function takeCandidates(keys: usize, at: u32, end: u32, usual: u32, states: usize): u32 {
  for (; at < end; at += 4) {
    const key = load<u64>(keys + 2 * at);
    const length = u32(key >> 32);
    const record = load<Record>(at, CANDIDATES);
    if (changetype<usize>(record) == 0) break;
    if (!hasKey(record, usize(key), length, usual)) break;
    store<usize>(states + at, record.key + length);
  }
  return at;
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
    findBuckets(table, strideKeys, end, usual);
    warm(CANDIDATES, CANDIDATES + end, 4);
    findCandidates(table, end);
    warmCandidates(strideKeys, end, stateBytes);
    for (let at: u32 = 0; at < end; at += 4) {
      if (keep == KEEP_FIRST) if ((at = takeCandidates(strideKeys, at, end, usual, strideStates)) == end) break;
      const row = first + (at >> 2);
      const record = place(table, spanAt(keys, row), load<u32>(at, HASHES), stateBytes, values, row, keep);
      store<usize>(strideStates + at, record.value);
    }
  }
}
