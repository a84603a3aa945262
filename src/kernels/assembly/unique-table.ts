// A table of `table.ts` in which each key is added once, and then only looked up.
import { Span, spanAt } from "./bytes";
import { warm } from "./cache";
import { usualReach } from "./hash";
import { append, Record, Table } from "./table";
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

const WARMED_VALUE_BYTES: u32 = 8;

/** Adds the pairs whose keys are new. It lists the numbers of the other rows in `repeats`, and returns how many. */
export function addPairs(table: Table, keys: usize, values: usize, count: u32, repeats: usize): u32 {
  let repeatCount: u32 = 0;
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const strideKeys = keys + (first << 3);
    const end = min(STRIDE, count - first) << 2;
    findBuckets(table, strideKeys, end, usualReach(strideKeys, end >> 2));
    warm(CANDIDATES, CANDIDATES + end, 4);
    for (let at: u32 = 0; at < end; at += 4) {
      const row = first + (at >> 2);
      const slot = findSlot(table, spanAt(keys, row), load<u32>(at, HASHES));
      if (load<u32>(slot) == 0) store<Record>(slot, append(table, spanAt(keys, row), 0, values, row));
      else store<u32>(repeats + (repeatCount++ << 2), row);
    }
  }
  return repeatCount;
}

/** The record of a key whose first candidate had only its hash in common with it, or 0. */
function searchPast(table: Table, key: Span, hash: u32): usize {
  const slot = findSlot(table, key, hash);
  if (load<u32>(slot) == 0) store<u64>(slot, 0);
  return load<u32>(slot);
}

/** Lists the address of each key's value, or 0 if it has none. */
export function findPairs(table: Table, keys: usize, count: u32, values: usize): void {
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const strideKeys = keys + (first << 3);
    const end = min(STRIDE, count - first) << 2;
    const usual = usualReach(strideKeys, end >> 2);
    findBuckets(table, strideKeys, end, usual);
    warm(CANDIDATES, CANDIDATES + end, 4);
    findCandidates(table, end);
    warmCandidates(strideKeys, end, WARMED_VALUE_BYTES);
    for (let at: u32 = 0; at < end; at += 4) {
      const key = spanAt(strideKeys, at >> 2);
      let record = load<usize>(at, CANDIDATES);
      if (record != 0 && !hasKey(changetype<Record>(record), key.start, key.length, usual))
        record = searchPast(table, key, load<u32>(at, HASHES));
      store<usize>(values + (first << 2) + at, record == 0 ? 0 : changetype<Record>(record).key + key.length);
    }
  }
}
