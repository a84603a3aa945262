// The rows of a lookup table, cut down to the cells that a job uses.
//
//   row    ROW_MARK, then its cells
//   cell   its length as in `lengths.ts`, then its bytes
import { copy, setSpan, spanAt, totalLength } from "./bytes";
import { LONG, LONG_LENGTH_BYTES, writeLength } from "./lengths";
import { borrowScratch, keepScratch } from "./scratch";

export const ROW_MARK: u8 = 255;

/** Returns the end of the cell. */
// @inline
export function writeCell(to: usize, start: usize, length: u32): usize {
  return copy(writeLength(to, length), start, length);
}

/** Puts the cell in the column, and returns its end. An empty cell is a field that the record lacks. */
// @inline
export function readCell(at: usize, column: usize, row: u32): usize {
  let length: u32 = load<u8>(at++);
  if (length == LONG) {
    length = load<u32>(at);
    at += sizeof<u32>();
  }
  const start = select<usize>(at, 0, length != 0);
  setSpan(column, row, start, start + length);
  return at + length;
}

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
      to = writeCell(to, cell.start, cell.length);
    }
    setSpan(rows, row, start, to);
  }
  keepScratch(to);
}

/**
 * `rows` lists the address of each record's row, or 0. This fills the listed columns with their cells, and returns how
 * many records have no row.
 */
export function unpackRows(rows: usize, count: u32, columns: usize, columnCount: u32): u32 {
  const columnsEnd = columns + (columnCount << 2);
  let misses: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const found = load<usize>(rows + (row << 2));
    let at = found + 1;
    misses += u32(found == 0);
    for (let column = columns; column < columnsEnd; column += 4) {
      if (found == 0) setSpan(load<usize>(column), row, 0, 0);
      else at = readCell(at, load<usize>(column), row);
    }
  }
  return misses;
}
