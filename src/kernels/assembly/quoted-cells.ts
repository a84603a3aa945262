// Writes columns as rows of CSV or JSON, with the same bytes as `output/row-writer.ts` would.
import {
  AT_SIGN,
  BACKSLASH,
  COMMA,
  copy,
  DOT,
  EQUALS,
  LANES,
  lesser,
  LF,
  MINUS,
  PLUS,
  QUOTE,
  SEMICOLON,
  SPACE,
  spanAt,
  VECTOR_BYTES,
} from "./bytes";
import { CLOSE_OBJECT } from "./json-tokens";
import { skipDigits } from "./number";
import { outcome } from "./outcome";

/** Two quotes, and a separator or the end of the row. */
const FRAME_BYTES: u32 = 4;
/** A longer cell is left to TypeScript, which writes it in pieces. */
export const LONG_CELL_BYTES: u32 = 4096;

/** Copies a cell, and returns whether it has a control character, `a`, `b` or `c`. */
// @inline
function copyHas(to: usize, from: usize, length: u32, a: u8, b: u8, c: u8): bool {
  let found = i8x16.splat(0);
  let done: u32 = 0;
  do {
    const bytes = v128.load(from + done);
    v128.store(to + done, bytes);
    const isNamed = v128.or(i8x16.eq(bytes, i8x16.splat(a)), i8x16.eq(bytes, i8x16.splat(b)));
    const isOther = v128.or(i8x16.eq(bytes, i8x16.splat(c)), i8x16.lt_u(bytes, i8x16.splat(SPACE)));
    const isWithin = i8x16.lt_u(v128.load(LANES), i8x16.splat(i8(lesser(length - done, VECTOR_BYTES))));
    found = v128.or(found, v128.and(v128.or(isNamed, isOther), isWithin));
    done += VECTOR_BYTES;
  } while (done < length);
  return v128.any_true(found);
}

/** Puts `escape` before each quote and each `escape`. Returns the end, or 0 for a cell with a control character. */
function writeInQuotes(to: usize, from: usize, length: u32, escape: u8): usize {
  store<u8>(to++, QUOTE);
  if (!copyHas(to, from, length, QUOTE, escape, escape)) to += length;
  else {
    for (const end = from + length; from < end; from++) {
      const byte = load<u8>(from);
      if (byte < SPACE) return 0;
      if (byte == QUOTE || byte == escape) store<u8>(to++, escape);
      store<u8>(to++, byte);
    }
  }
  store<u8>(to, QUOTE);
  return to + 1;
}

/** A lone `-` and a plain negative number are sure not to. */
// @inline
function mayStartFormula(start: usize, length: u32): bool {
  const first = load<u8>(start);
  if (length == 0 || first > AT_SIGN) return false;
  if (first != MINUS) return first == SPACE || first == EQUALS || first == PLUS || first == AT_SIGN;
  const end = start + length;
  const point = skipDigits(start + 1, end);
  return point < end && !(point > start + 1 && load<u8>(point) == DOT && skipDigits(point + 1, end) == end);
}

// @inline
function writeCsvCell(to: usize, start: usize, length: u32): usize {
  if (mayStartFormula(start, length)) return 0;
  return copyHas(to, start, length, QUOTE, COMMA, SEMICOLON) ? writeInQuotes(to, start, length, QUOTE) : to + length;
}

/**
 * Like `packCells`. For JSON, `openers` is a column with the text before each value, and for CSV it is 0. It stops at a
 * row with a control character, a long cell, or in CSV one that may need the guard against formulas.
 */
export function packQuotedCells(
  to: usize,
  limit: usize,
  columns: usize,
  columnCount: u32,
  openers: usize,
  row: u32,
  count: u32,
): u32 {
  for (; row < count; row++) {
    let at = to;
    for (let index: u32 = 0; index < columnCount && at != 0; index++) {
      const cell = spanAt(load<usize>(columns + (index << 2)), row);
      const length = cell.length;
      const openerBytes = openers ? spanAt(openers, index).length : 0;
      if (length > LONG_CELL_BYTES || at + openerBytes + 2 * length + FRAME_BYTES >= limit) at = 0;
      else if (openers)
        at = writeInQuotes(copy(at, spanAt(openers, index).start, openerBytes), cell.start, length, BACKSLASH);
      else {
        store<u8>(at, COMMA);
        at = writeCsvCell(at + u32(index > 0), cell.start, length);
      }
    }
    if (at == 0) break;
    if (openers) store<u8>(at++, CLOSE_OBJECT);
    store<u8>(at, LF);
    to = at + 1;
  }
  outcome.packedEnd = to;
  return row;
}
