// Separated values: RFC 4180 with `quoting`, tab-separated text without. Frames and cuts in one pass.
//
// A few thousand bytes at a time are indexed first. A mark is the address of a separator, line break or quote, and a
// stop is a mark that is no separator. If a row's first stop is a line break, and is as many marks away as the row
// should have cells, then the wanted cells lie between known marks and the others need no look. Any other row is
// left to `scanRow`.
import { listBits, mask64 } from "./bits";
import { CR, HASH, LF, QUOTE, setSpan } from "./bytes";
import { afterByteOrderMark, cellEnds, Dialect, scanRow } from "./csv-row";
import { outcome } from "./outcome";
import { RECORDS, UNWANTED } from "./rows";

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
/** A load of 64 stop bits begins at a whole byte, so up to 7 lie before the place sought. Seven bytes' worth are sure. */
const SURE_BITS: u32 = 56;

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

/** The first line break or quote from `at` on, or the end of what is listed. */
// @inline
function nextStop(at: usize, from: usize): usize {
  let bits = load<u64>(STOPS + ((at - from) >> 3)) >> ((at - from) & 7);
  while (bits == 0) {
    at += SURE_BITS;
    bits = load<u64>(STOPS + ((at - from) >> 3)) >> ((at - from) & 7);
  }
  return at + usize(ctz(bits));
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

/** How far `scanPlainRows` got: the next row, where it begins, and its first mark. */
let nextRow: u32 = 0;
let nextStart: usize = 0;
let nextMark: usize = 0;

/**
 * Reads rows off the list of marks for as long as they have no quotes and the right number of cells.
 * Returns false if it stopped because the list ended.
 */
function scanPlainRows(dialect: Dialect, wantedEnd: usize, most: u32): bool {
  const separatorMarkBytes = MARK_BYTES * max<u32>(dialect.cellCount, 1) - MARK_BYTES;
  const from = listedFrom;
  const to = listedTo;
  let row = nextRow;
  let start = nextStart;
  let first = nextMark;
  if (start >= to) return false;
  let stop = start;
  // A cell begins after the mark before it. The first row may have none, so it gets one: hence the spare entry.
  store<u32>(first - MARK_BYTES, start - 1);
  for (; row < most; row++) {
    stop = nextStop(start, from);
    // The byte after it must be listed too, for CRLF.
    if (stop + 1 >= to) break;
    let last = first + separatorMarkBytes;
    if (last >= marksEnd) break;
    if (load<usize>(last) != stop) {
      // The row has too few cells, or more than are wanted. Only the second is ordinary, and only without a header.
      if (dialect.strict || load<usize>(last) > stop) break;
      // It may be a comment, too.
      if (load<u8>(afterByteOrderMark(start, stop)) == HASH) break;
      while (load<usize>(last) != stop) last += MARK_BYTES;
    }
    const ending = load<u16>(stop);
    // A row with a mark for each of its bytes has only separators, and `scanRow` decides whether it is a record.
    if (u8(ending) == QUOTE || last - first == MARK_BYTES * (stop - start)) break;
    for (let wanted = WANTED; wanted < wantedEnd; wanted += offsetof<WantedCell>()) {
      // One load fetches both fields of the WantedCell, and another the marks on both sides of the cell.
      const cell = load<u64>(wanted);
      const edges = load<u64>(first - MARK_BYTES + u32(cell));
      setSpan(usize(cell >> 32), row, usize(edges) + 1, usize(edges >> 32));
    }
    setSpan(RECORDS, row, start, stop);
    const breakBytes = 1 + u32(ending == CRLF);
    start = stop + breakBytes;
    first = last + MARK_BYTES * breakBytes;
  }
  nextRow = row;
  nextStart = start;
  nextMark = first;
  return stop + 1 < to;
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
