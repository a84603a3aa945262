// Tells what kind of JSON value each cell of a scanned column is. A cell has only the value's text, so this goes by
// where it lies in its record.
import { isDigit, LETTER_T, MINUS, QUOTE, setSpan, spanAt } from "./bytes";
import { OPEN_OBJECT } from "./json-tokens";
import { readNumber, toDouble } from "./number";
import { recordEnd, RECORDS } from "./rows";

export const JSON_MISSING: u8 = 0;
export const JSON_NULL: u8 = 1;
export const JSON_TRUE: u8 = 2;
export const JSON_FALSE: u8 = 3;
export const JSON_STRING: u8 = 4;
export const JSON_NUMBER: u8 = 5;
export const JSON_OBJECT: u8 = 6;
/** An array, or a number that takes more than one exact operation. */
export const JSON_OTHER: u8 = 7;
/** It lies outside its record: a string that had escapes, or any value of a record that had colour codes. */
export const JSON_COPIED: u8 = 8;

const LETTER_F: u8 = 102;
/** A longer integer may have to become a bigint. */
const MOST_NUMBER_BYTES: u32 = 15;

// @inline
function kindOf(start: usize, length: u32, row: u32): u8 {
  if (start == 0) return JSON_MISSING;
  if (start <= spanAt(RECORDS, row).start || start >= recordEnd(row)) return JSON_COPIED;
  if (load<u8>(start - 1) == QUOTE) return JSON_STRING;
  if (length == 0) return JSON_NULL;
  const first = load<u8>(start);
  if (isDigit(first) || first == MINUS) return JSON_NUMBER;
  if (first == OPEN_OBJECT) return JSON_OBJECT;
  return first == LETTER_T ? JSON_TRUE : first == LETTER_F ? JSON_FALSE : JSON_OTHER;
}

export function areJsonObjects(count: u32): bool {
  for (let row: u32 = 0; row < count; row++) if (load<u8>(spanAt(RECORDS, row).start) != OPEN_OBJECT) return false;
  return true;
}

/**
 * Writes a byte for each row to `kinds`, and a double for each number. `objects` gets the cells that are objects.
 * Returns a bit for each kind that it met.
 */
export function classifyJsonCells(column: usize, count: u32, kinds: usize, doubles: usize, objects: usize): u32 {
  let met: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    let kind = kindOf(start, length, row);
    if (kind == JSON_NUMBER) {
      const value = length <= MOST_NUMBER_BYTES && readNumber(start, start + length, false) ? toDouble() : Infinity;
      // JSON keeps the sign of a zero.
      store<f64>(doubles + (row << 3), copysign(value, load<u8>(start) == MINUS ? -1.0 : 1.0));
      if (value == Infinity) kind = JSON_OTHER;
    }
    store<u8>(kinds + row, kind);
    setSpan(objects, row, start, kind == JSON_OBJECT ? start + length : start);
    met |= u32(1) << kind;
  }
  return met;
}

/** Keeps the cells that their JSON record has as numbers, not as strings. */
export function maskJsonNumbers(masked: usize, column: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    const isNumber = kindOf(cell.start, cell.length, row) == JSON_NUMBER;
    setSpan(masked, row, cell.start, cell.start + (isNumber ? cell.length : 0));
  }
}
