// Reads one row of separated values, whatever it holds. `csv.ts` has the faster way for ordinary rows.
import { copy, CR, findByte, findEither, HASH, LF, QUOTE, setSpan, SPACE, spanAt } from "./bytes";
import { afterTerminator } from "./lines";
import { isMissing } from "./number";
import { BAD, DROP, judge, KEEP, recordEnd, RECORDS, UNWANTED } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

const EXTRA_CELL: u8 = BAD;
const BROKEN_QUOTE: u8 = BAD + 1;
/** These two are no faults. TypeScript counts them, and then drops the one and keeps the other. */
export const COMMENT: u8 = BAD + 2;
export const SHORT_ROW: u8 = BAD + 3;

const BYTE_ORDER_MARK: u32 = 0xbfbbef;
export const BYTE_ORDER_MARK_START: u8 = u8(BYTE_ORDER_MARK & 0xff);

@unmanaged
export class Dialect {
  separator: u32;
  quoting: u32;
  /** Spaces after a separator are part of it. */
  padded: u32;
  /** A filled cell past the last column makes the row bad. */
  strict: u32;
  /** A row of nothing but separators is no record, nor is a line of blanks where there should be several cells. */
  dropsBlank: u32;
  /** A line that begins with # is a comment if it has too few cells, too many, or a broken quote. */
  hasComments: u32;
  /** A row with fewer cells is short. */
  leastCells: u32;
  cellCount: u32;
  /** For each cell, the address of its column. */
  columns: usize;
}

/** A table for `swizzle`, which turns LF and CR into all ones, and every other byte into 0. */
const LINE_BREAKS: usize = memory.data<i8>([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, -1, 0, 0], 16);

/** Marks the bytes that are `separator` or a line break. */
// @inline
export function cellEnds(bytes: v128, separator: v128): v128 {
  return v128.or(i8x16.eq(bytes, separator), i8x16.swizzle(v128.load(LINE_BREAKS), bytes));
}

// @inline
function unquotedEnd(at: usize, end: usize, separator: v128): usize {
  let hits = 0;
  for (; at < end; at += 16) {
    hits = i8x16.bitmask(cellEnds(v128.load(at), separator));
    if (hits != 0) break;
  }
  return min(end, at + ctz(hits));
}

/** The quote that closes the cell whose text begins at `at`, or `end`. */
export function closingQuote(at: usize, end: usize): usize {
  at = findByte(at, end, QUOTE);
  while (at + 1 < end && load<u8>(at + 1) == QUOTE) at = findByte(at + 2, end, QUOTE);
  return at;
}

/** Stores the text between the quotes. It is copied only if it has doubled quotes to undo. */
function storeQuoted(column: usize, row: u32, start: usize, end: usize): void {
  if (column == UNWANTED || findByte(start, end, QUOTE) == end) {
    setSpan(column, row, start, end);
    return;
  }
  const text = borrowScratch(u32(end - start));
  let to = text;
  while (start < end) {
    const pieceEnd = min(end, findByte(start, end, QUOTE) + 1);
    to = copy(to, start, u32(pieceEnd - start));
    start = pieceEnd + 1;
  }
  keepScratch(to);
  setSpan(column, row, text, to);
}

/** Tables that were joined end to end have one in the middle. */
export function afterByteOrderMark(at: usize, end: usize): usize {
  return at + 3 <= end && (load<u32>(at) & 0xffffff) == BYTE_ORDER_MARK ? at + 3 : at;
}

function afterSpaces(at: usize, end: usize): usize {
  while (at < end && load<u8>(at) == SPACE) at++;
  return at;
}

function isOnlyPadding(at: usize, end: usize, separator: u32): bool {
  while (at < end && (load<u8>(at) == SPACE || load<u8>(at) == separator)) at++;
  return at == end;
}

/** Does for the rows that were read off the list of marks what `scanRow` does for a padded row by itself. */
export function dropPadding(dialect: Dialect, count: u32): void {
  for (let index: u32 = 1; index < dialect.cellCount; index++) {
    const column = load<usize>(dialect.columns + (index << 2));
    for (let row: u32 = 0; column != UNWANTED && row < count; row++) {
      const start = spanAt(column, row).start;
      const end = start + spanAt(column, row).length;
      // A cell that was in quotes follows one, or was copied out of its row.
      const isBare = start > spanAt(RECORDS, row).start && start < recordEnd(row) && load<u8>(start - 1) != QUOTE;
      if (isBare) setSpan(column, row, afterSpaces(start, end), end);
    }
  }
  for (let row: u32 = 0; row < count; row++)
    if (isOnlyPadding(spanAt(RECORDS, row).start, recordEnd(row), dialect.separator)) judge(row, DROP);
}

/**
 * Reads any one row, cell by cell. A row with a broken quote ends with the line of that quote. Returns where the
 * next row begins, or 0 if that depends on bytes that have not been read yet.
 */
export function scanRow(dialect: Dialect, row: u32, record: usize, end: usize, atEnd: bool): usize {
  const separator = dialect.separator;
  const cellCount = dialect.cellCount;
  const padded = dialect.padded;
  let verdict = KEEP;
  let index: u32 = 0;
  // Each cell begins one byte after the stop before it, so the first needs a stop just before the row.
  let stop = record - 1;
  do {
    let cell = stop + 1;
    if (padded) if (index > 0) cell = afterSpaces(cell, end);
    const column = index < cellCount ? load<usize>(dialect.columns + (index << 2)) : UNWANTED;
    // Where the cell would end if it were empty. Empty cells past the last column are allowed.
    let emptyEnd = cell;
    if (load<u8>(cell) == QUOTE && dialect.quoting && cell < end) {
      stop = closingQuote(cell + 1, end) + 1;
      if (stop >= end && !atEnd) return 0;
      const after = load<u8>(stop);
      if (stop == end || (stop < end && (after == separator || after == LF || after == CR))) {
        storeQuoted(column, row, cell + 1, stop - 1);
      } else {
        verdict = BROKEN_QUOTE;
        stop = findEither(cell, end, LF, CR);
      }
      emptyEnd = cell + 2;
    } else {
      stop = unquotedEnd(cell, end, i8x16.splat(i8(separator)));
      setSpan(column, row, cell, stop);
    }
    if (index++ >= cellCount) if (stop != emptyEnd && dialect.strict && verdict == KEEP) verdict = EXTRA_CELL;
  } while (stop < end && load<u8>(stop) == separator);
  if (verdict == KEEP && index < dialect.leastCells) verdict = SHORT_ROW;
  const isMisfit = verdict != KEEP || (index > cellCount && !dialect.strict);
  if (isMisfit && dialect.hasComments && load<u8>(afterByteOrderMark(record, end)) == HASH) {
    if (stop == end && !atEnd) return 0;
    verdict = COMMENT;
    // What a quote took in beyond the comment's line is given back.
    stop = findEither(record, end, LF, CR);
  }
  setSpan(RECORDS, row, record, stop);
  const hasOnlySeparators = stop - record == index - 1;
  const isBlank = hasOnlySeparators || (index == 1 && cellCount > 1 && isMissing(record, stop));
  const isEmpty = isBlank || (padded && isOnlyPadding(record, stop, separator));
  judge(row, isEmpty && dialect.dropsBlank ? DROP : verdict);
  return stop < end ? afterTerminator(stop, end, atEnd) : atEnd ? end : 0;
}
