// Copies of a column that have only some of its cells, for conditions and for the cache of computed values.
import { copy, setSpan, spanAt } from "./bytes";
import { warm } from "./cache";
import { BATCH_ROWS } from "./rows";

/** Keeps the cells whose byte in `mask` is 1, and leaves the others empty. */
export function maskCells(masked: usize, column: usize, mask: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<u64>(masked + (row << 3), load<u64>(column + (row << 3)) & -u64(load<u8>(mask + row)));
}

/** Gives each empty cell of `column` the value that `other` has in its row. */
export function fillEmptyCells(column: usize, other: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++)
    if (spanAt(column, row).length == 0) store<u64>(column + (row << 3), load<u64>(other + (row << 3)));
}

/** Lists the rows whose byte in `mask` is `value`, and returns how many there are. */
export function listRows(mask: usize, count: u32, value: u32, rowList: usize): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(rowList + (listed << 2), row);
    listed += u32(load<u8>(mask + row) == value);
  }
  return listed;
}

/** Writes the cells of the listed rows, side by side. */
export function gatherCells(gathered: usize, column: usize, rowList: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++)
    store<u64>(gathered + (index << 3), load<u64>(column + (load<u32>(rowList + (index << 2)) << 3)));
}

/**
 * `states` is what `putPairs` wrote, for states that begin with a span. Lists the first row of each state that is still
 * all zeros, marks that state, and returns how many there are.
 */
export function listNewStates(states: usize, count: u32, rowList: usize): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const state = load<usize>(states + (row << 2));
    if (load<u32>(state) != 0) continue;
    store<u32>(state, 1);
    store<u32>(rowList + (listed++ << 2), row);
  }
  return listed;
}

/**
 * Copies a column's texts to the `size` bytes at `texts`, of which `used` are taken, and puts their spans at
 * `offset` in the states of the listed rows. A text that finds no room stays where it is, and counts all the same.
 * Returns the new `used`.
 */
export function storeSpans(
  column: usize,
  count: u32,
  states: usize,
  rowList: usize,
  offset: u32,
  texts: usize,
  used: u32,
  size: u32,
): u32 {
  for (let index: u32 = 0; index < count; index++) {
    const cell = spanAt(column, index);
    let start = texts + min(used, size);
    if ((used += cell.length) <= size) copy(start, cell.start, cell.length);
    else if (cell.length > 0) start = cell.start;
    setSpan(load<usize>(states + (load<u32>(rowList + (index << 2)) << 2)) + offset, 0, start, start + cell.length);
  }
  return used;
}

const STARTS = memory.data(BATCH_ROWS * sizeof<usize>(), 16);
/** Most texts that are used next lie within this many bytes. */
const WARMED_BYTES: u32 = 32;

/** Fills a column with the span at `offset` in each row's state, and fetches the texts, which lie far apart. */
export function loadSpans(column: usize, states: usize, count: u32, offset: u32): void {
  let lengths: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const span = load<u64>(load<usize>(states + (row << 2)) + offset);
    store<u64>(column + (row << 3), span);
    store<u32>(STARTS + (row << 2), u32(span));
    lengths |= u32(span >> 32);
  }
  if (lengths != 0) warm(STARTS, STARTS + (count << 2), WARMED_BYTES);
}

/** Repeats the cell before `row` for as long as the rows' doubles are from `least` to below `limit`. Returns the next row. */
export function repeatCell(column: usize, row: u32, count: u32, doubles: usize, least: f64, limit: f64): u32 {
  const cell = load<u64>(column + ((row - 1) << 3));
  for (; row < count; row++) {
    const value = load<f64>(doubles + (row << 3));
    if (!(value >= least)) break;
    if (value >= limit) break;
    store<u64>(column + (row << 3), cell);
  }
  return row;
}
