// Logs whose fields are named by a directive, which is a line that begins with #: the W3C's, and Zeek's.
import { listBits, mask64 } from "./bits";
import {
  CAPITAL_T,
  CAPITAL_Z,
  copy,
  findByte,
  findEither,
  HASH,
  MINUS,
  QUOTE,
  sameBytes,
  setSpan,
  skipBlanks,
  SPACE,
  spanAt,
  TAB,
  WINDOW_BYTES,
} from "./bytes";
import { closingQuote } from "./csv-row";
import { BAD, DROP, judge, recordEnd, RECORDS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

export const MAX_DIRECTED_CELLS: u32 = 1024;
/** As a separator: tabs if a tab comes before the line's first space, and else spaces, with quotes around values. */
export const BLANKS: u32 = 0;

/** A byte-order mark and a #, as a 32-bit word. */
const MARKED_HASH: u32 = 0x23bfbbef;
const YEAR_DIGITS: u32 = 4;

/** The byte before a line, and the end of each of its cells. `listBits` writes past the last. */
const PLACES: usize = memory.data((MAX_DIRECTED_CELLS + 2 * WINDOW_BYTES) * 4, 16);
/** A column with a row for each cell of the line that `cutDirected` was given. */
export const DIRECTED_CELLS: usize = memory.data((MAX_DIRECTED_CELLS + 1) * 8, 16);

/** A wanted cell of each line, and the column that it goes to. */
@unmanaged
export class CellTarget {
  cell: u32;
  column: usize;
}

// @inline
function isDirective(row: u32): bool {
  const line = spanAt(RECORDS, row);
  return line.length > 0 && (load<u8>(line.start) == HASH || load<u32>(line.start) == MARKED_HASH);
}

export function startsWithDirective(): bool {
  return isDirective(0);
}

/** How many of the first rows are all directives, or all not. */
export function rowsOfOneKind(count: u32): u32 {
  const kind = isDirective(0);
  let row: u32 = 0;
  while (row < count && isDirective(row) == kind) row++;
  return row;
}

// @inline
function separatorOf(at: usize, end: usize, separator: u32): u32 {
  if (separator != BLANKS) return separator;
  const blank = findEither(at, end, SPACE, TAB);
  return blank < end && load<u8>(blank) == TAB ? TAB : SPACE;
}

// @inline
function placesOf(window: usize, byte: v128): u64 {
  const a = i8x16.eq(v128.load(window), byte);
  const b = i8x16.eq(v128.load(window, 16), byte);
  return mask64(a, b, i8x16.eq(v128.load(window, 32), byte), i8x16.eq(v128.load(window, 48), byte));
}

// @inline
function quotesIn(window: usize): v128 {
  const quote = i8x16.splat(QUOTE);
  const front = v128.or(i8x16.eq(v128.load(window), quote), i8x16.eq(v128.load(window, 16), quote));
  return v128.or(front, v128.or(i8x16.eq(v128.load(window, 32), quote), i8x16.eq(v128.load(window, 48), quote)));
}

/** Fills PLACES, and returns whether the line has `width` cells, and no quotes that count. */
// @inline
function listPlaces(start: usize, end: usize, separator: u32, width: u32): bool {
  const used = separatorOf(start, end, separator);
  const quotesCount = separator == BLANKS && used == SPACE;
  const last = PLACES + (width << 2);
  let list = PLACES + 4;
  let quotes = i8x16.splat(0);
  store<usize>(PLACES, start - 1);
  for (let window = start; window < end && list <= last; window += WINDOW_BYTES) {
    let bits = placesOf(window, i8x16.splat(i8(used)));
    if (quotesCount) quotes = v128.or(quotes, quotesIn(window));
    if (end - window < WINDOW_BYTES) bits &= (u64(1) << (end - window)) - 1;
    list = listBits(list, window, bits);
  }
  store<usize>(list, end);
  // The last window may have seen the quotes of the next line.
  return list == last && (!v128.any_true(quotes) || findByte(start, end, QUOTE) == end);
}

/** The quote that closes a value, or `end`. It must end a word. */
function closingWordQuote(at: usize, end: usize): usize {
  at = closingQuote(at, end);
  return at + 1 < end && load<u8>(at, 1) != SPACE ? end : at;
}

function setUnquoted(cell: u32, at: usize, end: usize): void {
  if (findByte(at, end, QUOTE) == end) return setSpan(DIRECTED_CELLS, cell, at, end);
  const start = borrowScratch(u32(end - at));
  let to = start;
  for (; at < end; at += 1 + u32(load<u8>(at) == QUOTE)) store<u8>(to++, load<u8>(at));
  keepScratch(to);
  setSpan(DIRECTED_CELLS, cell, start, to);
}

/** Cuts at runs of spaces outside quotes, and returns whether that gives `width` cells. */
function cutWords(at: usize, end: usize, width: u32): bool {
  for (let cell: u32 = 0; cell <= width; cell++) {
    while (at < end && load<u8>(at) == SPACE) at++;
    if (at == end) return cell == width;
    const closing = load<u8>(at) == QUOTE ? closingWordQuote(at + 1, end) : end;
    const stop = closing < end ? closing + 1 : findByte(at, end, SPACE);
    if (closing < end) setUnquoted(cell, at + 1, closing);
    else setSpan(DIRECTED_CELLS, cell, at, stop);
    at = stop;
  }
  return false;
}

/** Puts all cells of one record in DIRECTED_CELLS, and returns whether they are `width`. */
export function cutDirected(row: u32, separator: u32, width: u32): bool {
  const start = spanAt(RECORDS, row).start;
  const end = recordEnd(row);
  if (!listPlaces(start, end, separator, width))
    return separator == BLANKS && separatorOf(start, end, separator) == SPACE && cutWords(start, end, width);
  for (let cell: u32 = 0; cell < width; cell++)
    setSpan(DIRECTED_CELLS, cell, load<usize>(PLACES + (cell << 2)) + 1, load<usize>(PLACES + (cell << 2), 4));
  return true;
}

/** Fills the targets' columns. A line that has not `width` cells is bad, or dropped if it is blank. */
export function scanDirected(count: u32, separator: u32, width: u32, targets: usize, targetCount: u32): void {
  const targetsEnd = targets + targetCount * offsetof<CellTarget>();
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(RECORDS, row).start;
    const end = recordEnd(row);
    if (skipBlanks(start, end) == end) {
      judge(row, DROP);
      continue;
    }
    const isPlain = listPlaces(start, end, separator, width);
    if (!isPlain && !cutDirected(row, separator, width)) {
      judge(row, BAD);
      continue;
    }
    for (let at = targets; at < targetsEnd; at += offsetof<CellTarget>()) {
      const target = changetype<CellTarget>(at);
      const place = PLACES + (target.cell << 2);
      if (isPlain) setSpan(target.column, row, load<usize>(place) + 1, load<usize>(place, 4));
      else store<u64>(target.column + (row << 3), load<u64>(DIRECTED_CELLS + (target.cell << 3)));
    }
  }
}

/** Empties the cells that are this text. */
export function emptyCells(column: usize, count: u32, text: usize, length: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    if (cell.length == length && sameBytes(cell.start, text, length)) cell.length = 0;
  }
}

/** Puts its date before each time of day in `times`. Where either is missing, the cell stays as it is. */
export function joinStamps(count: u32, dates: usize, times: usize, areUtc: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    const date = spanAt(dates, row);
    const time = spanAt(times, row);
    if (date.length == 0 || time.length == 0) continue;
    const start = borrowScratch(date.length + time.length + WINDOW_BYTES);
    let to = copy(start, date.start, date.length);
    store<u8>(to, date.length > YEAR_DIGITS && load<u8>(date.start, YEAR_DIGITS) == MINUS ? CAPITAL_T : SPACE);
    to = copy(to + 1, time.start, time.length);
    if (areUtc) store<u8>(to++, CAPITAL_Z);
    keepScratch(to);
    setSpan(times, row, start, to);
  }
}
