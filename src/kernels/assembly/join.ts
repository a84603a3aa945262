// The join of a lookup table that is too large for memory.
//
//   position   the input's index u32, the record's offset u64, and with --unnest the element u32; all big-endian, so
//              that positions sort in input order. No position begins with ROW_MARK.
//   entry      two cells of `lookup.ts`: a key, and a row of the table or else, for a probe, the position of a record
//   match      a pair of a position and a row
import { commonPrefix, compareBytes, copy, setSpan, spanAt } from "./bytes";
import { readCell, ROW_MARK } from "./lookup";
import { BATCH_ROWS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

export const POSITION_BYTES: u32 = sizeof<u32>() + sizeof<u64>();
export const ELEMENT_BYTES: u32 = sizeof<u32>();

/** Writes each row's position, `width` bytes apart. `starts` and `origin` are as in `Rows`. */
export function writePositions(cells: usize, width: u32, starts: usize, count: u32, input: u32, origin: f64): void {
  for (let row: u32 = 0; row < count; row++, cells += width) {
    const place = spanAt(starts, row);
    store<u32>(cells, bswap<u32>(input));
    store<u64>(cells, bswap<u64>(i64(origin) + i64(place.start)), sizeof<u32>());
    store<u32>(cells + POSITION_BYTES, bswap<u32>(place.length));
  }
}

/**
 * Takes a batch of entries off the front of the listed chunks, which shrink by that, and returns how many it took.
 * They are all rows or all probes.
 */
export function takeEntries(chunks: usize, chunkCount: u32, keys: usize, values: usize): u32 {
  let count: u32 = 0;
  for (let index: u32 = 0; index < chunkCount && count < BATCH_ROWS; index++) {
    let at = spanAt(chunks, index).start;
    const end = at + spanAt(chunks, index).length;
    if (at == end) continue;
    readCell(readCell(at, keys, count), values, count);
    if (isRow(values, count) != isRow(values, 0)) break;
    while (at < end && count < BATCH_ROWS) {
      at = readCell(readCell(at, keys, count), values, count);
      count++;
    }
    setSpan(chunks, index, at, end);
  }
  return count;
}

export function isRow(values: usize, entry: u32): bool {
  return load<u8>(spanAt(values, entry).start) == ROW_MARK;
}

/** A batch of matches, in input order. */
@unmanaged
export class Matches {
  positions: usize;
  rows: usize;
  /** As in a batch of pairs. */
  shared: usize;
  /** For `listMatches`: the length of the longest row so far. */
  longestRow: u32;
  /** For `takeMatches`: how many there are, and how many of them are used up. */
  count: u32;
  taken: u32;
}

/**
 * Fills the batch from the probes that have found a row, and returns their number. `found` lists the address of each
 * one's row, or 0, as `findPairs` does. `latest` has room for a position, and keeps the last one from call to call.
 */
export function listMatches(
  matches: Matches,
  keys: usize,
  positions: usize,
  found: usize,
  count: u32,
  latest: usize,
): u32 {
  let listed: u32 = 0;
  let longest = matches.longestRow;
  let before = latest;
  for (let probe: u32 = 0; probe < count; probe++) {
    const row = load<usize>(found + (probe << 2));
    if (row == 0) continue;
    const position = spanAt(positions, probe);
    // In a table's record, the value's length stands right before the key.
    const length = load<u32>(row - spanAt(keys, probe).length - sizeof<u32>());
    setSpan(matches.positions, listed, position.start, position.start + position.length);
    setSpan(matches.rows, listed, row, row + length);
    store<u32>(matches.shared + (listed++ << 2), commonPrefix(before, position.start, position.length));
    before = position.start;
    longest = max(longest, length);
  }
  v128.store(latest, v128.load(before));
  matches.longestRow = longest;
  return listed;
}

/**
 * From `record` on, finds the match for each position, copies its row to scratch, and lists the address of the copy in
 * `rows`, or 0. Returns the first record that is left when the matches are used up.
 */
export function takeMatches(matches: Matches, positions: usize, record: u32, count: u32, rows: usize): u32 {
  let taken = matches.taken;
  while (record < count && taken < matches.count) {
    const own = spanAt(positions, record);
    const order = compareBytes(spanAt(matches.positions, taken).start, own.length, own.start, own.length);
    let copied: usize = 0;
    if (order == 0) {
      const row = spanAt(matches.rows, taken);
      copied = borrowScratch(row.length);
      keepScratch(copy(copied, row.start, row.length));
    }
    store<usize>(rows + (record << 2), copied);
    record += u32(order >= 0);
    taken += u32(order <= 0);
  }
  matches.taken = taken;
  return record;
}
