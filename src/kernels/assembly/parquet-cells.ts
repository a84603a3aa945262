// Cuts tab-separated rows into columns for Parquet, and lists the values of a column. An empty cell is null.
import { BACKSLASH, copy, findByte, LF, MINUS, setSpan, spanAt, TAB, VECTOR_BYTES } from "./bytes";
import { escapedByte } from "./escapes";
import { hashKey, sameKey, usualReach } from "./hash";

const LENGTH_BYTES: u32 = 4;
/** So many values may be new before it counts against a dictionary. */
const FREE_ENTRIES: u32 = 2048;

/** Fills `cursors` with the starts of up to `most` rows and of what follows them. Returns the number of rows. */
export function listRowStarts(at: usize, end: usize, most: u32, cursors: usize): u32 {
  let count: u32 = 0;
  for (; at < end && count < most; at = findByte(at, end, LF) + 1) store<usize>(cursors + (count++ << 2), at);
  store<usize>(cursors + (count << 2), at);
  return count;
}

// @inline
function nextMark(at: usize): usize {
  let hits = 0;
  for (; ; at += VECTOR_BYTES) {
    const bytes = v128.load(at);
    const ends = v128.or(i8x16.eq(bytes, i8x16.splat(TAB)), i8x16.eq(bytes, i8x16.splat(LF)));
    hits = i8x16.bitmask(v128.or(ends, i8x16.eq(bytes, i8x16.splat(BACKSLASH))));
    if (hits != 0) break;
  }
  return at + ctz(hits);
}

/**
 * Takes the next cell of each row, and undoes its escapes in place. A row that has ended gives empty cells. Returns how
 * many rows have more cells.
 */
export function cutNextCells(cursors: usize, count: u32, column: usize): u32 {
  let unfinished: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = load<usize>(cursors + (row << 2));
    let at = nextMark(start);
    let end = at;
    while (load<u8>(at) == BACKSLASH) {
      store<u8>(end++, escapedByte(load<u8>(at, 1), BACKSLASH));
      const rest = at + 2;
      at = nextMark(rest);
      memory.copy(end, rest, at - rest);
      end += at - rest;
    }
    const goesOn = u32(load<u8>(at) == TAB);
    setSpan(column, row, start, end);
    store<usize>(cursors + (row << 2), at + goesOn);
    unfinished += goesOn;
  }
  return unfinished;
}

/** Makes null of each cell that is a lone `-`. */
export function blankDashes(column: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    if (cell.length == 1 && load<u8>(cell.start) == MINUS) cell.length = 0;
  }
}

/** Gives each row a word in `levels`, which is 0 for null and else 1. Returns how many are not null. */
export function markPresent(column: usize, count: u32, levels: usize): u32 {
  let present: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const level = u32(spanAt(column, row).length != 0);
    store<u32>(levels + (row << 2), level);
    present += level;
  }
  return present;
}

/**
 * Lists the distinct cells in the column `entries`, and for each cell that is not null its place there in `indexes`.
 * `slots` is a hash table of `slotCount` words, a power of two above `most`. Returns the number of entries, or 0 if
 * there would be over `most`, or if few cells repeat.
 */
export function listDistinct(
  column: usize,
  count: u32,
  entries: usize,
  most: u32,
  indexes: usize,
  slots: usize,
  slotCount: u32,
): u32 {
  memory.fill(slots, 0, slotCount << 2);
  const usual = usualReach(column, count);
  let entryCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    if (length == 0) continue;
    let slot = hashKey(start, length, usual) & (slotCount - 1);
    // A slot holds an entry's place plus 1.
    let number = load<u32>(slots + (slot << 2));
    for (; number != 0; number = load<u32>(slots + (slot << 2))) {
      const entry = spanAt(entries, number - 1);
      if (entry.length == length && sameKey(entry.start, start, length, usual)) break;
      slot = (slot + 1) & (slotCount - 1);
    }
    if (number == 0) {
      if (entryCount == most || entryCount > FREE_ENTRIES + row - (row >> 2)) return 0;
      setSpan(entries, entryCount, start, start + length);
      number = ++entryCount;
      store<u32>(slots + (slot << 2), number);
    }
    store<u32>(indexes, number - 1);
    indexes += sizeof<u32>();
  }
  return entryCount;
}

/** Writes each cell that is not null after its length, and returns the end. */
export function writeByteArrays(to: usize, column: usize, count: u32): usize {
  for (let row: u32 = 0; row < count; row++) {
    const length = spanAt(column, row).length;
    if (length == 0) continue;
    store<u32>(to, length);
    to = copy(to + LENGTH_BYTES, spanAt(column, row).start, length);
  }
  return to;
}
