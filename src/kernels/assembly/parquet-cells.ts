// Cuts tab-separated rows into columns for Parquet. An empty cell is null, and a column lists only the others.
//
// One pass over the text notes where its rows lie, and sets a bit for each byte that ends a cell. A column is then cut
// from those bits alone, which stay in cache where the text does not.
import { mask64, nextBit } from "./bits";
import { BACKSLASH, findByte, LF, MINUS, setSpan, Span, TAB, WINDOW_BYTES } from "./bytes";
import { escapedByte } from "./escapes";
import { outcome } from "./outcome";

/** No address has this bit. */
const HAS_ESCAPES: usize = 1 << 31;

@unmanaged
export class RowCursor {
  /** Where the row's next cell begins. */
  at: usize;
  /** The place of its line feed, perhaps with the bit HAS_ESCAPES. */
  end: usize;
}

// @inline
function cursorAt(cursors: usize, row: u32): RowCursor {
  return changetype<RowCursor>(cursors + row * offsetof<RowCursor>());
}

// @inline
function lineFeedsOr(at: usize, byte: u8): v128 {
  const bytes = v128.load(at);
  return v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(byte)));
}

// @inline
function maskOfLineFeedsOr(window: usize, byte: u8): u64 {
  const a = lineFeedsOr(window, byte);
  const b = lineFeedsOr(window + 16, byte);
  return mask64(a, b, lineFeedsOr(window + 32, byte), lineFeedsOr(window + 48, byte));
}

/**
 * Gives up to `most` rows from `start` on a cursor each, and returns their number. `outcome.framedEnd` is where they
 * end. `cellEnds` is where the bit of address 0 would be.
 */
export function indexRows(start: usize, end: usize, most: u32, cursors: usize, cellEnds: usize): u32 {
  let count: u32 = 0;
  let flag: usize = 0;
  let window = start & ~(WINDOW_BYTES - 1);
  for (let wanted = ~u64(0) << (start - window); window < end; window += WINDOW_BYTES, wanted = ~u64(0)) {
    store<u64>(cellEnds + (window >> 3), maskOfLineFeedsOr(window, TAB));
    for (let marks = maskOfLineFeedsOr(window, BACKSLASH) & wanted; marks != 0; marks &= marks - 1) {
      const mark = window + usize(ctz(marks));
      if (load<u8>(mark) == BACKSLASH) {
        flag = HAS_ESCAPES;
        continue;
      }
      cursorAt(cursors, count).at = start;
      cursorAt(cursors, count).end = mark | flag;
      start = mark + 1;
      flag = 0;
      if (++count < most) if (start < end) continue;
      outcome.framedEnd = start;
      return count;
    }
  }
  outcome.framedEnd = end;
  return count;
}

/** Undoes a cell's escapes in place, and returns its new end. */
function unescape(start: usize, end: usize): usize {
  let to = findByte(start, end, BACKSLASH);
  for (let at = to; at < end;) {
    store<u8>(to++, escapedByte(load<u8>(at, 1), BACKSLASH));
    const rest = at + 2;
    at = findByte(rest, end, BACKSLASH);
    memory.copy(to, rest, at - rest);
    to += at - rest;
  }
  return to;
}

/**
 * Takes the next cell of each row. Those that are not null go to `values`, and their number is returned. Each row gets
 * a word in `levels`, which is 0 for null and else 1. A row that has ended gives nulls.
 */
export function cutNextCells(cursors: usize, count: u32, cellEnds: usize, values: usize, levels: usize): u32 {
  let valueCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const cursor = cursorAt(cursors, row);
    const rowEnd = cursor.end;
    const start = cursor.at - u32(cursor.at > (rowEnd & ~HAS_ESCAPES));
    let end = nextBit(cellEnds, start);
    cursor.at = end + 1;
    store<u32>(levels + (row << 2), u32(end != start));
    if (end == start) continue;
    if (rowEnd & HAS_ESCAPES) end = unescape(start, end);
    setSpan(values, valueCount++, start, end);
  }
  return valueCount;
}

export function haveMoreCells(cursors: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++)
    if (cursorAt(cursors, row).at <= (cursorAt(cursors, row).end & ~HAS_ESCAPES)) return true;
  return false;
}

/** Makes null of each value that is a lone `-`. Returns how many values are left. */
export function dropDashes(values: usize, levels: usize, rowCount: u32): u32 {
  let kept: u32 = 0;
  for (let row: u32 = 0, next = values; row < rowCount; row++) {
    if (load<u32>(levels + (row << 2)) == 0) continue;
    const value = changetype<Span>(next);
    next += offsetof<Span>();
    if (value.length == 1 && load<u8>(value.start) == MINUS) store<u32>(levels + (row << 2), 0);
    else setSpan(values, kept++, value.start, value.start + value.length);
  }
  return kept;
}

/** How many of these rows are not null. */
export function countValues(levels: usize, rowCount: u32): u32 {
  let count: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row++) count += load<u32>(levels + (row << 2));
  return count;
}
