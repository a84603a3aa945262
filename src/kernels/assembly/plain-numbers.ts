// Rewrites numbers with thousands marks, a decimal comma or a unit, and nginx's lists, as `number.ts` reads them.
import {
  COLON,
  COMMA,
  copy,
  DOT,
  findEither,
  MINUS,
  PLUS,
  QUOTE,
  setSpan,
  skipBlanks,
  SPACE,
  spanAt,
  ZERO,
} from "./bytes";
import { numeral, readNumber, skipDigits } from "./number";
import { endOfDigits, endOfExponent, FITS_COMMA, FITS_POINT, marksFitting } from "./number-marks";
import { skipSign, writeDigits } from "./number-marks";
import { BAD, judge } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";
import { addTerm, MAX_SUM_BYTES, writeShifted, writeTerms } from "./term-sum";

/** The verdict on a number such as 1,234 whose value depends on a decimal mark that is not known. */
export const AMBIGUOUS: u8 = BAD + 1;
/** The verdict on a number whose decimal mark is not its column's. */
export const OTHER_MARK: u8 = BAD + 2;

@unmanaged
export class Unit {
  /** Up to eight bytes, filled up with zeros. */
  name: u64;
  /** It is `factor` times ten to the `power` of the unit that is wanted. */
  factor: u64;
  power: i32;
  /** Larger units have lower ranks, and come first in a value. */
  rank: i32;
}

@unmanaged
export class Notation {
  /** FITS_POINT, FITS_COMMA or both: the decimal marks that the column may have. */
  marks: u32;
  /** What 1.234 and 1,234 are read with: one of those two, or 0 if they are ambiguous. */
  markIfPoint: u32;
  markIfComma: u32;
  /** A number that has no quote before it is one of JSON's, whatever the column's mark. */
  isJson: u32;
  /** A cell may be a list, which stands for its sum. */
  sumsLists: u32;
  units: usize;
  unitCount: u32;
}

/** Why the last function that returned 0 did so. */
let fault: u8 = BAD;
/** Where the number ended that `writeNumber` wrote. */
let numberEnd: usize = 0;

// @inline
function refuse(verdict: u8): usize {
  fault = verdict;
  return 0;
}

/** Writes the unsigned number that begins at `at`. Returns the end of what it wrote, or 0. */
function writeNumber(to: usize, at: usize, end: usize, notation: Notation): usize {
  const stop = endOfDigits(at, end);
  numberEnd = endOfExponent(stop, end);
  const point = skipDigits(at, stop);
  const isPlain = point == stop || (load<u8>(point) == DOT && skipDigits(point + 1, stop) == stop);
  if (isPlain && point > at && notation.markIfPoint == FITS_POINT) return copy(to, at, u32(numberEnd - at));
  const fitting = marksFitting(at, stop, end);
  if (fitting == 0) return refuse(BAD);
  let mark = fitting & notation.marks;
  if (fitting == (FITS_POINT | FITS_COMMA)) {
    const found = findEither(at, stop, DOT, COMMA);
    mark = found >= stop ? FITS_POINT : load<u8>(found) == DOT ? notation.markIfPoint : notation.markIfComma;
    if (mark == 0) return refuse(AMBIGUOUS);
  }
  if (mark == 0) return refuse(OTHER_MARK);
  to = writeDigits(to, at, stop, mark == FITS_POINT ? DOT : COMMA);
  return numberEnd == stop ? to : copy(to, stop, u32(numberEnd - stop));
}

/** The unit whose name is the text, or 0. */
// @inline
function unitNamed(at: usize, length: u32, notation: Notation): usize {
  if (length == 0 || length > 8) return 0;
  const name = load<u64>(at) & (u64.MAX_VALUE >> (64 - 8 * length));
  for (let index: u32 = 0, unit = notation.units; index < notation.unitCount; index++, unit += offsetof<Unit>())
    if (changetype<Unit>(unit).name == name) return unit;
  return 0;
}

/** Adds up numbers with units, of which the first has been written from `to` to `written`. */
function addQuantities(to: usize, written: usize, end: usize, notation: Notation): bool {
  for (let rank = -1; written != 0;) {
    const name = skipBlanks(numberEnd, end);
    let at = name;
    while (at < end && load<u8>(at) > COLON) at++;
    const unit = changetype<Unit>(unitNamed(name, u32(at - name), notation));
    fault = BAD;
    if (changetype<usize>(unit) == 0 || unit.rank <= rank) return false;
    if (!readNumber(to, written, false) || !addTerm(unit.factor, unit.power)) return false;
    rank = unit.rank;
    at = skipBlanks(at, end);
    if (at == end) return true;
    written = writeNumber(to, at, end, notation);
  }
  return false;
}

/**
 * Writes the commonest quantity, such as `12.5ms`: a plain number, and a unit that only moves its point. `marks` is
 * from `marksAmongDigits`. Returns the end, or 0 for any other cell.
 */
// @inline
function writeSimpleQuantity(to: usize, text: usize, end: usize, marks: u32, notation: Notation): usize {
  const point = text + ctz(marks);
  if (notation.unitCount == 0 || point == text || load<u8>(text) == MINUS) return 0;
  const hasPoint = load<u8>(point) == DOT && notation.markIfPoint == FITS_POINT;
  const stop = hasPoint ? text + ctz(marks & (marks - 1)) : point;
  const name = stop + u32(load<u8>(stop) == SPACE);
  const unit = changetype<Unit>(name < end ? unitNamed(name, u32(end - name), notation) : 0);
  if (changetype<usize>(unit) == 0 || unit.factor != 1) return 0;
  return writeShifted(to, text, point, stop, unit.power);
}

/** Writes a cell that is not blank. Returns the end, or 0. */
function writeCell(to: usize, at: usize, end: usize, notation: Notation): usize {
  const digits = skipSign(at, end);
  if (digits > at && load<u8>(at) != PLUS) store<u8>(to++, MINUS);
  const written = writeNumber(to, digits, end, notation);
  if (skipBlanks(numberEnd, end) == end) return written;
  if (notation.unitCount == 0) return refuse(BAD);
  const isSound = addQuantities(to, written, end, notation);
  to = writeTerms(to, 0);
  return isSound ? to : 0;
}

/** Writes the sum of a list such as `0.004, - : 0.025`, or nothing if all its items are dashes. */
function writeList(to: usize, at: usize, end: usize): usize {
  let places = -1;
  let isSound = true;
  while (isSound && at <= end) {
    const stop = findEither(at, end, COMMA, COLON);
    at = skipBlanks(at, stop);
    if (at == stop || load<u8>(at) != MINUS || skipBlanks(at + 1, stop) != stop) {
      isSound = readNumber(at, stop, false) && !numeral.negative && addTerm(1, 0);
      places = max(places, numeral.places);
    }
    // nginx writes a space after each comma and colon. Without it, this is some other text, such as 1,234 or 12:30.
    if (stop < end && skipBlanks(stop + 1, end) == stop + 1) isSound = false;
    at = stop + 1;
  }
  const written = writeTerms(to, max(places, 0));
  return !isSound ? refuse(BAD) : places < 0 ? to : written;
}

/** A bit for each byte that is no digit, apart from a leading minus. All bits if the text is too long for a vector. */
// @inline
function marksAmongDigits(text: usize, length: u32): u32 {
  if (length > 16) return u32.MAX_VALUE;
  const others = i8x16.bitmask(i8x16.gt_u(i8x16.sub(v128.load(text), i8x16.splat(ZERO)), i8x16.splat(9)));
  return others & ((1 << length) - 1) & ~u32(load<u8>(text) == MINUS);
}

/**
 * Copies a column of numbers, in plain form. A cell that it can't read is judged, and left empty; whoever reads the
 * copy judges what else is no number. Returns whether any cell was rewritten.
 */
export function writePlainNumbers(column: usize, count: u32, notation: Notation, plain: usize): bool {
  let isRewritten = false;
  for (let row: u32 = 0; row < count; row++) {
    const text = spanAt(column, row).start;
    const end = text + spanAt(column, row).length;
    const marks = marksAmongDigits(text, u32(end - text));
    setSpan(plain, row, text, end);
    if (marks == 0) continue;
    const markAt = text + ctz(marks);
    const onlyMark = (marks & (marks - 1)) == 0 && markAt + 1 < end ? load<u8>(markAt) : ZERO;
    if (onlyMark == DOT && notation.markIfPoint == FITS_POINT) continue;
    if (notation.isJson && load<u8>(text - 1) != QUOTE && readNumber(text, end, false)) continue;

    const start = borrowScratch(u32(end - text) + MAX_SUM_BYTES);
    let written = start;
    if (onlyMark == COMMA && notation.markIfComma == FITS_COMMA) {
      v128.store(start, v128.load(text));
      store<u8>(start + (markAt - text), DOT);
      written += end - text;
    } else if ((written = writeSimpleQuantity(start, text, end, marks, notation)) == 0) {
      written = start;
      const at = skipBlanks(text, end);
      if (notation.sumsLists && findEither(at, end, COMMA, COLON) < end) written = writeList(start, at, end);
      else if (at < end) written = writeCell(start, at, end, notation);
    }
    if (written == 0) judge(row, fault);
    written = max(start, written);
    keepScratch(written);
    setSpan(plain, row, start, written);
    isRewritten = true;
  }
  return isRewritten;
}
