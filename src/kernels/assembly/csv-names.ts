// Finds the rows that may hold a table's header again, however they spell its names and in whatever order.
//
// A table knows the names in two ways: by their first two bytes, which rules out nearly
// every row with one look, and by a hash of their letters and digits. TypeScript checks the rows that pass both.
import { CR, HASH, isDigit, isLetter, LF, LOWER_CASE_BIT, QUOTE, SPACE, spanAt } from "./bytes";
import { afterByteOrderMark, BYTE_ORDER_MARK_START } from "./csv-row";
import { RECORDS, recordEnd } from "./rows";

export const NAME_TABLE_BYTES: u32 = 1 << 16;

/** The bits of an entry for two bytes. */
const OPENS_NAME: u8 = 1;
const COMES_BEFORE_NAME: u8 = 2;
/** Where the entries for hashes begin. */
const HASHES: u32 = NAME_TABLE_BYTES;

const FIRST_BEYOND_ASCII: u32 = 128;
const HASH_FACTOR: u32 = 31;

/** What `hashOfCell` read: where the cell ends. */
let cellEnd: usize = 0;

function hashOfCell(at: usize, end: usize, separator: u32): u16 {
  let hash: u32 = 0;
  for (; at < end && load<u8>(at) != separator; at++) {
    const byte: u32 = load<u8>(at);
    if (isDigit(byte) || isLetter(byte) || byte >= FIRST_BEYOND_ASCII)
      hash = hash * HASH_FACTOR + (byte | LOWER_CASE_BIT);
  }
  cellEnd = at;
  return u16(hash);
}

// @inline
function comesBeforeName(byte: u32, separator: u32): bool {
  return byte == QUOTE || byte == SPACE || byte == HASH || byte == separator;
}

function nameStart(at: usize, end: usize, separator: u32): usize {
  while (at < end && comesBeforeName(load<u8>(at), separator)) at++;
  return at;
}

function markOpening(table: usize, first: u32, second: u32): void {
  for (let spelling: u32 = 0; spelling < 4; spelling++) {
    const entry = table + (first ^ (spelling & 1 ? LOWER_CASE_BIT : 0));
    const row = (second ^ (spelling & 2 ? LOWER_CASE_BIT : 0)) << 8;
    store<u8>(entry + row, load<u8>(entry + row) | OPENS_NAME);
  }
}

/** Fills a table, which takes twice NAME_TABLE_BYTES, from the header as it was written. */
export function learnNames(table: usize, start: usize, end: usize, separator: u32): void {
  memory.fill(table, 0, 2 * NAME_TABLE_BYTES);
  for (let first: u32 = 0; first < 256; first++) {
    if (!comesBeforeName(first, separator) && first != BYTE_ORDER_MARK_START) continue;
    for (let second: u32 = 0; second < 256; second++) store<u8>(table + first + (second << 8), COMES_BEFORE_NAME);
  }
  // An empty cell has the hash 0.
  store<u8>(table + HASHES, 1);
  for (let at = nameStart(start, end, separator); at < end; at = nameStart(cellEnd, end, separator)) {
    store<u8>(table + HASHES + hashOfCell(at, end, separator), 1);
    const first = load<u8>(at);
    const second = load<u8>(at + 1);
    markOpening(table, first, second);
    if (at + 1 < cellEnd && !comesBeforeName(second, separator)) continue;
    // After a name of one byte comes whatever can end a cell. A space's other spelling is the 0 at an input's end.
    markOpening(table, first, separator);
    markOpening(table, first, QUOTE);
    markOpening(table, first, SPACE);
    markOpening(table, first, LF);
    markOpening(table, first, CR);
  }
}

function hasOnlyNames(table: usize, row: u32, separator: u32): bool {
  const end = recordEnd(row);
  let at = nameStart(afterByteOrderMark(spanAt(RECORDS, row).start, end), end, separator);
  if (!(load<u8>(table + load<u16>(at)) & OPENS_NAME)) return false;
  for (; at < end; at = cellEnd + 1) if (!load<u8>(table + HASHES + hashOfCell(at, end, separator))) return false;
  return true;
}

// @inline
function openingOf(table: usize, row: u32): u32 {
  return load<u8>(table + load<u16>(spanAt(RECORDS, row).start));
}

/** The first row from `row` on whose cells may all be names, or `count`. */
export function findNames(table: usize, row: u32, count: u32, separator: u32): u32 {
  for (; row < count; row++) {
    while (row + 4 < count) {
      if (openingOf(table, row) | openingOf(table, row + 1) | openingOf(table, row + 2) | openingOf(table, row + 3))
        break;
      row += 4;
    }
    if (openingOf(table, row) && hasOnlyNames(table, row, separator)) break;
  }
  return row;
}
