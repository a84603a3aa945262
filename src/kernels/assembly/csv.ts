// Separated values: RFC 4180 with `quoting`, tab-separated text without. Frames and cuts in one pass.
import { copy, CR, findByte, findEither, LF, mask64, QUOTE, setSpan } from "./bytes";
import { afterTerminator, setFramedEnd } from "./lines";
import { BAD, DROP, judge, KEEP, RECORDS, UNWANTED } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

const EXTRA_CELL: u8 = BAD;
const BROKEN_QUOTE: u8 = BAD + 1;

@unmanaged
class Dialect {
  separator: u32;
  quoting: u32;
  /** A filled cell past the last column makes the row bad. */
  strict: u32;
  /** A row of nothing but separators is no record. */
  dropsBlank: u32;
  cellCount: u32;
  /** For each cell, the address of its column. */
  columns: usize;
}

// @inline
function cellEnds(at: usize, separator: v128, lf: v128, cr: v128): v128 {
  const bytes = v128.load(at);
  return v128.or(i8x16.eq(bytes, separator), v128.or(i8x16.eq(bytes, lf), i8x16.eq(bytes, cr)));
}

/** The quote that closes the cell whose text begins at `at`, or `end`. */
function closingQuote(at: usize, end: usize): usize {
  at = findByte(at, end, QUOTE);
  while (at + 1 < end && load<u8>(at + 1) == QUOTE) at = findByte(at + 2, end, QUOTE);
  return at;
}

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

/** Frames up to `most` rows and stores their cells. A row with a broken quote ends with the line of that quote. */
export function scanSeparated(dialect: Dialect, start: usize, end: usize, atEnd: bool, most: u32): u32 {
  const separator = dialect.separator;
  const opening: u32 = dialect.quoting ? QUOTE : 256;
  const cellCount = dialect.cellCount;
  const columns = dialect.columns;
  const separators = i8x16.splat(i8(separator));
  const lf = i8x16.splat(LF);
  const cr = i8x16.splat(CR);

  let row: u32 = 0;
  let record = start;
  let cell = start;
  let index: u32 = 0;
  let verdict = KEEP;
  // `hits` has a bit for each unused cell end in the 64 bytes before `ahead`.
  let ahead = start;
  let hits: u64 = 0;
  while (record < end) {
    const column = index < cellCount ? load<usize>(columns + (index << 2)) : UNWANTED;
    let stop: usize;
    let empty: usize = cell;
    if (load<u8>(cell) == opening && cell < end) {
      const closing = closingQuote(cell + 1, end);
      stop = closing + 1;
      if (stop >= end && !atEnd) break;
      const after = load<u8>(stop);
      if (stop == end || (stop < end && (after == separator || after == LF || after == CR))) {
        storeQuoted(column, row, cell + 1, closing);
      } else {
        verdict = BROKEN_QUOTE;
        stop = findEither(cell, end, LF, CR);
      }
      empty = cell + 2;
      ahead = stop + 1;
      hits = 0;
    } else {
      while (hits == 0 && ahead < end) {
        hits = mask64(
          cellEnds(ahead, separators, lf, cr),
          cellEnds(ahead + 16, separators, lf, cr),
          cellEnds(ahead + 32, separators, lf, cr),
          cellEnds(ahead + 48, separators, lf, cr),
        );
        ahead += 64;
      }
      stop = ahead - 64 + usize(ctz(hits));
      if (stop > end) stop = end;
      hits &= hits - 1;
      setSpan(column, row, cell, stop);
    }
    if (index >= cellCount && stop != empty && dialect.strict && verdict == KEEP) verdict = EXTRA_CELL;
    cell = stop + 1;
    if (stop < end && load<u8>(stop) == separator) {
      index++;
      continue;
    }

    const next = stop < end ? afterTerminator(stop, end, atEnd) : atEnd ? end : 0;
    if (next == 0) break;
    if (next > cell) {
      // The LF of a CRLF is the next hit, or the first byte that has not been looked at.
      if (hits == 0) ahead = next;
      else hits &= hits - 1;
    }
    if (stop - record == index && dialect.dropsBlank) verdict = DROP;
    setSpan(RECORDS, row, record, stop);
    judge(row, verdict);
    record = cell = next;
    index = 0;
    verdict = KEEP;
    if (++row == most) break;
  }
  setFramedEnd(record);
  return row;
}
