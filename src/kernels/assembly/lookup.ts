// The rows of a lookup table, and the join of a table that is too large for memory.
//
//   row        ROW_MARK, then for each cell its length u8 and its bytes; from LONG_CELL on, LONG_CELL and a length u32
//   position   the input's index u32, the record's offset u48, and with --unnest the element u32; all big-endian, so
//              that positions sort in input order. No position begins with ROW_MARK.
import { compareBytes, copy, setSpan, spanAt, totalLength } from "./bytes";
import { SAME_KEY } from "./run";
import { borrowScratch, keepScratch } from "./scratch";

const ROW_MARK: u8 = 255;
const LONG_CELL: u32 = 255;
const LONG_LENGTH_BYTES: u32 = 1 + sizeof<u32>();

export const OFFSET_BYTES: u32 = 6;
export const POSITION_BYTES: u32 = sizeof<u32>() + OFFSET_BYTES;
export const ELEMENT_BYTES: u32 = sizeof<u32>();

/** Makes a row of each record's cells, in scratch. `columns` lists the address of each column. */
export function packRows(columns: usize, columnCount: u32, count: u32, rows: usize): void {
  const columnsEnd = columns + (columnCount << 2);
  let most = count * (1 + columnCount * LONG_LENGTH_BYTES);
  for (let column = columns; column < columnsEnd; column += 4) most += totalLength(load<usize>(column), count);
  let to = borrowScratch(most);
  for (let row: u32 = 0; row < count; row++) {
    const start = to;
    store<u8>(to++, ROW_MARK);
    for (let column = columns; column < columnsEnd; column += 4) {
      const cell = spanAt(load<usize>(column), row);
      const length = cell.length;
      if (length < LONG_CELL) store<u8>(to++, length);
      else {
        store<u8>(to, LONG_CELL);
        store<u32>(to, length, 1);
        to += LONG_LENGTH_BYTES;
      }
      to = copy(to, cell.start, length);
    }
    setSpan(rows, row, start, to);
  }
  keepScratch(to);
}

/**
 * `rows` lists the address of each record's row, or 0. This fills the listed columns with their cells, and returns how
 * many records have no row. An empty cell is a field that the record lacks.
 */
export function unpackRows(rows: usize, count: u32, columns: usize, columnCount: u32): u32 {
  const columnsEnd = columns + (columnCount << 2);
  let misses: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const found = load<usize>(rows + (row << 2));
    misses += u32(found == 0);
    let at = found + 1;
    for (let column = columns; column < columnsEnd; column += 4) {
      let length: u32 = found == 0 ? 0 : load<u8>(at++);
      if (length == LONG_CELL) {
        length = load<u32>(at);
        at += sizeof<u32>();
      }
      const start = length == 0 ? 0 : at;
      setSpan(load<usize>(column), row, start, start + length);
      at += length;
    }
  }
  return misses;
}

/** Writes each row's position, `width` bytes apart. `places` and `origin` are as in `Rows`. */
export function writePositions(cells: usize, width: u32, places: usize, count: u32, input: u32, origin: f64): void {
  for (let row: u32 = 0; row < count; row++, cells += width) {
    const place = spanAt(places, row);
    const offset = u64(i64(origin) + i64(place.start));
    store<u32>(cells, bswap<u32>(input));
    store<u64>(cells, bswap<u64>(offset << (64 - 8 * OFFSET_BYTES)), sizeof<u32>());
    store<u32>(cells + POSITION_BYTES, bswap<u32>(place.length));
  }
}

/** What `matchProbes` keeps from batch to batch. */
@unmanaged
export class Matching {
  /** The row of the latest key, or 0. */
  row: usize;
  rowLength: u32;
  longestMatch: u32;
  /** The pair of the batch that is a second row for its key, or -1. */
  secondRow: i32;
}

/**
 * Takes sorted pairs in which a key's row comes before the positions of the records that have the key. Writes each of
 * those positions with the row, and returns how many that are.
 */
export function matchProbes(
  state: Matching,
  values: usize,
  shared: usize,
  count: u32,
  positions: usize,
  rows: usize,
): u32 {
  let row = state.row;
  let rowLength = state.rowLength;
  let longest = state.longestMatch;
  let matches: u32 = 0;
  for (let pair: u32 = 0; pair < count; pair++) {
    const value = spanAt(values, pair);
    const isRow = load<u8>(value.start) == ROW_MARK;
    const isNewKey = load<u32>(shared + (pair << 2)) != SAME_KEY;
    if (isRow && !isNewKey) {
      state.secondRow = pair;
      break;
    }
    // Rows and probes come in no order that a branch could predict.
    row = select<usize>(value.start & -usize(isRow), row, isNewKey);
    rowLength = select<u32>(value.length, rowLength, isRow);
    setSpan(positions, matches, value.start, value.start + value.length);
    setSpan(rows, matches, row, row + rowLength);
    const isMatch = u32(row != 0) & u32(!isRow);
    longest = max(longest, rowLength & -isMatch);
    matches += isMatch;
  }
  state.row = row;
  state.rowLength = rowLength;
  state.longestMatch = longest;
  return matches;
}

/** A batch of matches, in input order, and how many of them are used up. */
@unmanaged
export class Matches {
  positions: usize;
  rows: usize;
  count: u32;
  taken: u32;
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
