// Tells which types can hold a column's cells, and writes them as integers or strings. No cell is empty.
//
// The forms are strict on purpose. Input is read generously, but here a value such as `007` or `03/04/2024` must stay
// text, since a type would lose or guess something.
import { compareBytes, copy, DOT, isDigit, LETTER_E, LOWER_CASE_BIT, MINUS, spanAt, ZERO } from "./bytes";
import { tenTo } from "./number";
import { HAS_BOOLEAN, HAS_DASH, HAS_DATE, HAS_EXPONENT, HAS_NUMBER, HAS_TEXT, HAS_WIDE_VALUE } from "./parquet-kinds";
import { HAS_CLOCK_TIME, HAS_INSTANT } from "./parquet-kinds";
import { forgetKnownTime, fractionPlaces, readTime, scaledTime, seconds } from "./parquet-times";
import { hasMinus, isShort, joinEights, shapeOf, shortDigits } from "./short-number";
import { at, digitsAhead, end, moveTo, openText, peek, take } from "./time-text";
import { isSign } from "./time-zone";

/** The first four bytes of `true` and of `false`. */
const TRUE_WORD: u32 = 0x65757274;
const FALS_WORD: u32 = 0x736c6166;
const LENGTH_BYTES: u32 = 4;
/** A short number comes with its fraction in so many places. */
const SHORT_PLACES: u32 = 8;
const INT64_DIGITS: u32 = 19;
/** The digits of 2^63 - 1. */
const INT64_MAX = memory.data<u8>([57, 50, 50, 51, 51, 55, 50, 48, 51, 54, 56, 53, 52, 55, 55, 53, 56, 48, 55]);
const MAX_NANOSECOND_SECONDS: i64 = 9_223_372_035;

/** The digits are the most that any cell has. */
@unmanaged
export class CellSurvey {
  kinds: u32;
  wholeDigits: u32;
  /** After the point of a number or a second. */
  places: u32;
  /** The fewest places of a number that has any, or 0. */
  leastPlaces: u32;
  /** The most places of a number that ends in a 0 after its point. */
  paddedPlaces: u32;
}

// @inline
function takeDigits(): u32 {
  const digits = digitsAhead();
  moveTo(at + digits);
  return digits;
}

/** Adds the cell to the survey if it is a number as programs write them: no plus, and no zero in front. */
// @inline
function surveyNumber(start: usize, length: u32, survey: CellSurvey): bool {
  openText(start, start + length);
  const isNegative = take(MINUS);
  const first = at;
  const whole = takeDigits();
  const hasPoint = take(DOT);
  const places = hasPoint ? takeDigits() : 0;
  if (whole == 0 || (hasPoint && places == 0)) return false;
  if (load<u8>(first) == ZERO && (whole > 1 || (isNegative && !hasPoint))) return false;
  if (at < end) {
    if ((peek() | LOWER_CASE_BIT) != LETTER_E) return false;
    moveTo(at + 1);
    // Without a point or a sign, as in `12e34`, it is more likely a code.
    if (isSign(peek())) moveTo(at + 1);
    else if (!hasPoint) return false;
    if (takeDigits() == 0 || at < end) return false;
    survey.kinds |= HAS_EXPONENT;
  } else if (hasPoint) {
    if (places - 1 < survey.leastPlaces - 1) survey.leastPlaces = places;
    if (places > survey.paddedPlaces && load<u8>(end - 1) == ZERO) survey.paddedPlaces = places;
  }
  if (whole > INT64_DIGITS || (whole == INT64_DIGITS && compareBytes(first, whole, INT64_MAX, whole) > 0))
    survey.kinds |= HAS_WIDE_VALUE;
  survey.kinds |= HAS_NUMBER;
  survey.wholeDigits = max(survey.wholeDigits, whole);
  survey.places = max(survey.places, places);
  return true;
}

// @inline
function surveyOther(start: usize, length: u32, survey: CellSurvey): u32 {
  if (length == 1 && load<u8>(start) == MINUS) return HAS_DASH;
  if (length == 4 && load<u32>(start) == TRUE_WORD) return HAS_BOOLEAN;
  if (length == 5 && load<u32>(start) == FALS_WORD && load<u8>(start, 4) == LETTER_E) return HAS_BOOLEAN;
  const kind = readTime(start, length);
  survey.places = max(survey.places, fractionPlaces);
  return kind != HAS_DATE && abs(seconds) > MAX_NANOSECOND_SECONDS ? kind | HAS_WIDE_VALUE : kind;
}

/** Adds a column's cells to the survey. It stops at text, after which nothing else matters. */
export function surveyCells(column: usize, count: u32, survey: CellSurvey): void {
  forgetKnownTime();
  for (let row: u32 = 0; row < count && !(survey.kinds & HAS_TEXT); row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    // A number among times makes the column text, as any other text does.
    const hasTimes = (survey.kinds & (HAS_CLOCK_TIME | HAS_INSTANT)) != 0;
    if (hasTimes || !surveyNumber(start, length, survey)) survey.kinds |= surveyOther(start, length, survey);
  }
}

// @inline
function scaledNumber(start: usize, length: u32, places: u32): i64 {
  const text = v128.load(start);
  const shape = shapeOf(text, length);
  const digits = shortDigits(text, shape);
  if (!isShort(digits) || places > SHORT_PLACES) return scaledLongNumber(start, length, places);
  const parts = joinEights(digits);
  const value = i64(u32(parts)) * i64(tenTo(places)) + i64(u32(parts >> 32) / u32(tenTo(SHORT_PLACES - places)));
  const minus = i64(hasMinus(shape));
  return (value ^ -minus) + minus;
}

function scaledLongNumber(start: usize, length: u32, places: u32): i64 {
  const stop = start + length;
  const isNegative = load<u8>(start) == MINUS;
  let place = start + u32(isNegative);
  let value: i64 = 0;
  for (; place < stop && isDigit(load<u8>(place)); place++) value = value * 10 + (load<u8>(place) - ZERO);
  for (place++; place < stop; place++, places--) value = value * 10 + (load<u8>(place) - ZERO);
  value *= i64(tenTo(places));
  return isNegative ? -value : value;
}

/**
 * Writes each cell as an integer of `width` bytes, and returns the end. A number, or the seconds of
 * a time since 1970, is scaled to have no `places`. A date is its day. The two i64 at `range` are widened to hold them all.
 */
export function writeIntegers(
  to: usize,
  column: usize,
  count: u32,
  areTimes: bool,
  places: u32,
  width: u32,
  range: usize,
): usize {
  forgetKnownTime();
  let least = load<i64>(range);
  let most = load<i64>(range, sizeof<i64>());
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    const value = areTimes ? scaledTime(start, length, places) : scaledNumber(start, length, places);
    least = min(least, value);
    most = max(most, value);
    store<i64>(to, value);
    to += width;
  }
  store<i64>(range, least);
  store<i64>(range, most, sizeof<i64>());
  return to;
}

/** Writes each cell after its length, and returns the end. */
export function writeByteArrays(to: usize, column: usize, count: u32): usize {
  for (let row: u32 = 0; row < count; row++) {
    const length = spanAt(column, row).length;
    store<u32>(to, length);
    to = copy(to + LENGTH_BYTES, spanAt(column, row).start, length);
  }
  return to;
}
