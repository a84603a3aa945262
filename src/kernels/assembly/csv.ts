// Separated values: RFC 4180 with `quoting`, tab-separated text without. Frames and cuts in one pass.
//
// A few thousand bytes at a time are indexed first. A mark is the address of a separator, line break or quote, and a
// stop is a mark that is no separator. If a row's first stop is a line break, and is as many marks away as the row
// should have cells, then the wanted cells lie between known marks and the others need no look. Any other row is
// left to `scanRow`.
import { listBits, mask64, nextBit } from "./bits";
import { CR, HASH, LF, QUOTE, setSpan } from "./bytes";
import { afterByteOrderMark, cellEnds, Dialect, scanRow } from "./csv-row";
import { outcome } from "./outcome";
import { BATCH_ROWS, RECORDS, UNWANTED } from "./rows";

const CRLF: u16 = u16(CR) | (u16(LF) << 8);

/** Few enough bytes are listed at a time that the list stays in cache, but enough for ROWS_PER_LIST rows. */
const LEAST_LISTED: u32 = 2048;
const MOST_LISTED: u32 = 16384;
const ROWS_PER_LIST: u32 = 8;

const MARK_BYTES: u32 = sizeof<u32>();
/** Room for the spare entry, the final 0, and what `listBits` writes past the end. */
const SPARE_MARKS: u32 = 128;
/** The marks in order, after one spare entry and before a 0. */
const MARKS: usize = memory.data(MARK_BYTES * (MOST_LISTED + SPARE_MARKS), 16);
const FIRST_MARK: usize = MARKS + MARK_BYTES;
/** One bit for each listed byte, set for a stop. A word of ones follows, which ends every search. */
const STOPS: usize = memory.data(MOST_LISTED / 8 + 16, 16);

@unmanaged
class WantedCell {
  /** How far the mark that ends the cell is from the row's first mark, in bytes. */
  markOffset: u32;
  column: usize;
}

const WANTED: usize = memory.data(offsetof<WantedCell>() * MOST_LISTED, 16);
/** The bytes that are listed, and the end of their marks. */
let listedFrom: usize = 0;
let listedTo: usize = 0;
let marksEnd: usize = 0;

/** Lists whole windows of 64 bytes. The bytes after the last are left to `scanRow`. */
function listMarks(dialect: Dialect, at: usize, end: usize): void {
  const separator = i8x16.splat(i8(dialect.separator));
  // Without quoting, LF stands in for the quote: it is a stop anyway, so the loop needs no branch.
  const quote = i8x16.splat(dialect.quoting ? QUOTE : LF);
  let marks = FIRST_MARK;
  let stopsEnd = STOPS;
  for (listedFrom = at; at + 64 <= end; at += 64, stopsEnd += 8) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const stops = mask64(cellEnds(a, quote), cellEnds(b, quote), cellEnds(c, quote), cellEnds(d, quote));
    const separators = mask64(
      i8x16.eq(a, separator),
      i8x16.eq(b, separator),
      i8x16.eq(c, separator),
      i8x16.eq(d, separator),
    );
    store<u64>(stopsEnd, stops);
    marks = listBits(marks, at, stops | separators);
  }
  listedTo = at;
  marksEnd = marks;
  store<u32>(marks, 0);
  store<u64>(stopsEnd, -1);
}

/** Fills WANTED, and returns its end. Marks and column addresses have one size, so one offset serves for both. */
function listWanted(dialect: Dialect): usize {
  let wantedEnd = WANTED;
  for (let offset: u32 = 0; offset < MARK_BYTES * min(dialect.cellCount, MOST_LISTED); offset += MARK_BYTES) {
    const cell = changetype<WantedCell>(wantedEnd);
    cell.markOffset = offset;
    cell.column = load<usize>(dialect.columns + offset);
    if (load<usize>(dialect.columns + offset) != UNWANTED) wantedEnd += offsetof<WantedCell>();
  }
  return wantedEnd;
}

/** For each row that was read off the list, the address of the mark before it. */
const MARKS_BEFORE: usize = memory.data(MARK_BYTES * BATCH_ROWS, 16);

/** The marks on both sides of a cell are in one load, and become its start and length in place. */
// @inline
function spanBetween(marks: usize): u64 {
  const edges = load<u64>(marks) + 1;
  return edges - (edges << 32);
}

/** It takes two rows at a time, but writes nothing past the last. */
// @inline
function cutColumn(column: usize, markOffset: u32, row: u32, endRow: u32): void {
  let befores = MARKS_BEFORE + row * MARK_BYTES;
  const last = column + ((endRow - 1) << 3);
  for (column += row << 3; column < last; column += 16, befores += 2 * MARK_BYTES) {
    const both = load<u64>(befores);
    const spans = i64x2.splat(spanBetween(usize(both) + markOffset));
    v128.store(column, i64x2.replace_lane(spans, 1, spanBetween(usize(both >> 32) + markOffset)));
  }
  if (column == last) store<u64>(column, spanBetween(load<usize>(befores) + markOffset));
}

/** How far `scanPlainRows` got: the next row, where it begins, and its first mark. */
let nextRow: u32 = 0;
let nextStart: usize = 0;
let nextMark: usize = 0;

/**
 * Frames rows off the list of marks for as long as they have no quotes and the right number of cells.
 * Returns false if it stopped because the list ended. Each test stands alone, since V8 makes jumps of `||`.
 */
function framePlainRows(dialect: Dialect, most: u32, separatorMarkBytes: u32): bool {
  const from = listedFrom;
  // The byte after a stop must be listed too, for CRLF.
  const stopsEnd = listedTo - 1;
  const marksLimit = marksEnd;
  let row = nextRow;
  let start = nextStart;
  let before = nextMark - MARK_BYTES;
  let stop = start;
  // A cell begins after the mark before it. The first row may have none, so it gets one: hence the spare entry.
  store<u32>(before, start - 1);
  for (; row < most; row++) {
    stop = from + nextBit(STOPS, start - from);
    if (stop >= stopsEnd) break;
    let last = before + MARK_BYTES + separatorMarkBytes;
    if (last >= marksLimit) break;
    let lastMark = load<usize>(last);
    if (lastMark != stop) {
      // The row has too few cells, or more than are wanted. Only the second is ordinary, and only without a header.
      if (dialect.strict || lastMark > stop) break;
      // It may be a comment, too.
      if (load<u8>(afterByteOrderMark(start, stop)) == HASH) break;
      while (lastMark != stop) lastMark = load<usize>((last += MARK_BYTES));
    }
    // A row with a mark for each of its bytes has only separators, and `scanRow` decides whether it is a record.
    if (last - before == MARK_BYTES * (stop + 1 - start)) break;
    store<usize>(row * MARK_BYTES, before, MARKS_BEFORE);
    setSpan(RECORDS, row, start, stop);
    const ending = load<u16>(stop);
    if (u8(ending) != LF) {
      if (u8(ending) == QUOTE) break;
      if (ending == CRLF) lastMark = load<usize>((last += MARK_BYTES));
    }
    // The next row's place does not wait for `stop` or `ending`: only branches do.
    start = lastMark + 1;
    before = last;
  }
  nextRow = row;
  nextStart = start;
  nextMark = before + MARK_BYTES;
  return stop < stopsEnd;
}

/** Likewise, and stores their wanted cells. */
function scanPlainRows(dialect: Dialect, wantedEnd: usize, most: u32): bool {
  if (nextStart >= listedTo) return false;
  const firstRow = nextRow;
  const hasMarks = framePlainRows(dialect, most, MARK_BYTES * max<u32>(dialect.cellCount, 1) - MARK_BYTES);
  for (let wanted = WANTED; wanted < wantedEnd && nextRow > firstRow; wanted += offsetof<WantedCell>())
    cutColumn(changetype<WantedCell>(wanted).column, changetype<WantedCell>(wanted).markOffset, firstRow, nextRow);
  return hasMarks;
}

/** Frames up to `most` rows, stores their cells and sets `outcome.framedEnd`. The verdicts must be clear beforehand. */
export function scanSeparated(dialect: Dialect, start: usize, end: usize, atEnd: bool, most: u32): u32 {
  const wantedEnd = listWanted(dialect);
  let rowBytes: u32 = 0;
  listedFrom = listedTo = 0;
  nextRow = 0;
  nextStart = start;
  nextMark = FIRST_MARK;
  store<u32>(nextMark, 0);
  while (nextStart < end) {
    const hasMarks = scanPlainRows(dialect, wantedEnd, most);
    if (nextRow == most || nextStart == end) break;
    if (!hasMarks && listedFrom != nextStart) {
      nextMark = FIRST_MARK;
      listMarks(
        dialect,
        nextStart,
        min(end, nextStart + min(MOST_LISTED, max(LEAST_LISTED, ROWS_PER_LIST * rowBytes))),
      );
      continue;
    }
    let next: usize;
    let isQuoted = false;
    // Where rows begin with a quote, all cells mostly have them, and a list would be of no use.
    do {
      next = scanRow(dialect, nextRow, nextStart, end, atEnd);
      if (next == 0) break;
      rowBytes = min(MOST_LISTED, u32(next - nextStart));
      nextStart = next;
      isQuoted = load<u8>(next) == QUOTE && next < end;
    } while (++nextRow < most && isQuoted);
    if (next == 0) break;
    // Passes the marks of those rows. Less 1, the 0 that ends the list is the largest address, and stops the loop.
    while (load<u32>(nextMark) - 1 < next - 1) nextMark += MARK_BYTES;
  }
  outcome.framedEnd = nextStart;
  return nextRow;
}
