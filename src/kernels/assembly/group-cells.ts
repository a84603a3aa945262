// Writes the cells of a group's row, where fixed-size arithmetic gives them exactly.
import { COUNT, MAX, MIN, SUM, writeCount } from "./aggregate";
import { copy, Span, spanAt } from "./bytes";
import { Decimal, decimalDigits, decimalScale, isPresent } from "./decimal";
import { MAX_NUMBER_BYTES, writeDecimal } from "./decimal-text";
import { writeDouble } from "./double-text";
import { setOrderedText } from "./number";
import { FEW_NUMBERS, measureList, selectAmongFew } from "./number-lists";
import { nearSquares, Squares } from "./squares";

/** Kinds of cell, besides those of the states that are cells themselves. */
export const SHARE: u32 = 16;
export const MEAN: u32 = 17;
export const DEVIATION: u32 = 18;
export const DISTINCT: u32 = 19;
export const PERCENTILE: u32 = 20;

/** One aggregate of a result row. A kind uses only the fields that it needs. */
@unmanaged
export class GroupCell {
  kind: u32;
  /** Where its state, the count that it divides by, and its squares lie among a key's states. */
  offset: u32;
  countOffset: u32;
  squaresOffset: u32;
  /** The number of its side key. */
  side: u32;
  /** A table of bytes: a percentile's rank for each count up to FEW_NUMBERS. */
  ranks: usize;
}

/** What one group's pairs of a side key come to. For percentiles, its numbers follow. */
@unmanaged
export class SideTotal {
  count: f64;
  numberBytes: u32;

  @inline get numbers(): usize {
    return changetype<usize>(this) + offsetof<SideTotal>();
  }
}

/** Of a `SideTotal` with its numbers. */
export const SIDE_TOTAL_BYTES: u32 = 1024;
/** `copy` writes up to 32 bytes more than it is asked to. */
const NUMBERS_ROOM: u32 = SIDE_TOTAL_BYTES - offsetof<SideTotal>() - 32;

// @inline
export function sideTotalAt(sides: usize, number: u32): SideTotal {
  return changetype<SideTotal>(sides + number * SIDE_TOTAL_BYTES);
}

/** Takes a pair of a side key. False for other kinds than DISTINCT and PERCENTILE, and past FEW_NUMBERS. */
// @inline
export function addToSide(side: SideTotal, kind: u32, value: Span, isNewKey: bool): bool {
  if (kind == DISTINCT) {
    side.count += f64(isNewKey);
    return true;
  }
  if (kind != PERCENTILE) return false;
  const bytes = u32(measureList(value.start, value.start + value.length, changetype<usize>(side)) - value.start);
  if (side.count > FEW_NUMBERS || side.numberBytes + bytes > NUMBERS_ROOM) return false;
  copy(side.numbers + side.numberBytes, value.start, bytes);
  side.numberBytes += bytes;
  return true;
}

// @inline
function isExact(whole: f64): bool {
  return abs(whole) <= f64.MAX_SAFE_INTEGER;
}

/** The double nearest to `total / count`, as the quotient of two exact doubles is. NaN if they are not exact. */
export function quickMean(total: Decimal, count: f64): f64 {
  const digits = decimalDigits(total);
  const divisor = count * decimalScale(total);
  return isExact(digits) && isExact(divisor) ? digits / divisor : NaN;
}

/** A whole number below this is still the nearest one after a few roundings. */
const SURELY_WHOLE: f64 = 281474976710656;

/** The root of the double nearest to a sample's variance, or NaN if doubles can't hold every step exactly. */
export function quickDeviation(total: Decimal, squares: Squares, count: f64): f64 {
  const digits = decimalDigits(total);
  const scale = decimalScale(total);
  const squared = nearest(nearSquares(squares) * scale * scale);
  const divisor = count * (count - 1) * scale * scale;
  // The square of the total is never the larger.
  const fits = squared < SURELY_WHOLE && isExact(count * squared) && isExact(divisor) && isExact(digits);
  return fits ? sqrt((count * squared - digits * digits) / divisor) : NaN;
}

const NUMBER_TEXT: usize = memory.data(offsetof<Span>(), 8);

function writePercentile(to: usize, side: SideTotal, ranks: usize): usize {
  if (side.count == 0) return to;
  const rank = load<u8>(ranks + u32(side.count));
  setOrderedText(NUMBER_TEXT, selectAmongFew(side.numbers, side.numbers + side.numberBytes, rank));
  const text = spanAt(NUMBER_TEXT, 0);
  return text.length < MAX_NUMBER_BYTES ? copy(to, text.start, text.length) : 0;
}

/** Returns the end of the cell's text, or 0 if it is left to the caller. */
// @inline
export function writeCell(to: usize, cell: GroupCell, totals: usize, sides: usize): usize {
  const kind = cell.kind;
  const state = totals + cell.offset;
  const decimal = changetype<Decimal>(state);
  if (kind == COUNT) return writeCount(to, load<f64>(state));
  if (kind == SUM) return writeDecimal(to, decimal, false);
  if (kind == MIN || kind == MAX) return isPresent(decimal) ? writeDecimal(to, decimal, true) : to;
  if (kind == DISTINCT) return writeCount(to, sideTotalAt(sides, cell.side).count);
  if (kind == PERCENTILE) return writePercentile(to, sideTotalAt(sides, cell.side), cell.ranks);
  const count = load<f64>(totals + cell.countOffset);
  if (count <= f64(kind == DEVIATION)) return to;
  if (kind == SHARE) return writeDouble(to, load<f64>(state) / count);
  if (kind == MEAN) return writeDouble(to, quickMean(decimal, count));
  return writeDouble(to, quickDeviation(decimal, changetype<Squares>(totals + cell.squaresOffset), count));
}
