// Reads one row of separated values, whatever it holds. `csv.ts` has the faster way for ordinary rows.
import { copy, CR, findByte, findEither, LF, QUOTE, setSpan } from "./bytes";
import { afterTerminator } from "./lines";
import { isMissing } from "./number";
import { BAD, DROP, judge, KEEP, RECORDS, UNWANTED } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

const EXTRA_CELL: u8 = BAD;
const BROKEN_QUOTE: u8 = BAD + 1;

@unmanaged
export class Dialect {
  separator: u32;
  quoting: u32;
  /** A filled cell past the last column makes the row bad. */
  strict: u32;
  /** A row of nothing but separators is no record, nor is a line of blanks where there should be several cells. */
  dropsBlank: u32;
  cellCount: u32;
  /** For each cell, the address of its column. */
  columns: usize;
}

/** Marks the bytes that are `separator` or a line break. */
// @inline
export function cellEnds(bytes: v128, separator: v128): v128 {
  const lineEnds = v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR)));
  return v128.or(i8x16.eq(bytes, separator), lineEnds);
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
function closingQuote(at: usize, end: usize): usize {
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

/**
 * Reads any one row, cell by cell. A row with a broken quote ends with the line of that quote. Returns where the
 * next row begins, or 0 if that depends on bytes that have not been read yet.
 */
export function scanRow(dialect: Dialect, row: u32, record: usize, end: usize, atEnd: bool): usize {
  const separator = dialect.separator;
  const cellCount = dialect.cellCount;
  let verdict = KEEP;
  let index: u32 = 0;
  // Each cell begins one byte after the stop before it, so the first needs a stop just before the row.
  let stop = record - 1;
  do {
    const cell = stop + 1;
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
  setSpan(RECORDS, row, record, stop);
  const hasOnlySeparators = stop - record == index - 1;
  const isBlank = hasOnlySeparators || (index == 1 && cellCount > 1 && isMissing(record, stop));
  judge(row, isBlank && dialect.dropsBlank ? DROP : verdict);
  return stop < end ? afterTerminator(stop, end, atEnd) : atEnd ? end : 0;
}
