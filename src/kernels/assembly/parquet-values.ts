// Tells which types can hold a column's cells, and writes them as integers.
//
// The forms are strict on purpose. Input is read generously, but here a value such as `007` or `03/04/2024` must stay
// text, since a type would lose or guess something.
import { COLON, COMMA, compareBytes, DOT, isDigit, LETTER_E, LOWER_CASE_BIT } from "./bytes";
import { MINUS, sameBytes, SLASH, SPACE, spanAt, ZERO } from "./bytes";
import { tenTo } from "./number";
import { epochDay } from "./time-parts";
import {
  at,
  digitsAhead,
  end,
  monthAt,
  moveTo,
  NONE,
  openText,
  peek,
  take,
  takeNumber,
  twoDigitsAt,
} from "./time-text";
import { isSign } from "./time-zone";

// The bits of `CellSurvey.kinds`.
export const HAS_TEXT: u32 = 1 << 0;
export const HAS_NUMBER: u32 = 1 << 1;
export const HAS_BOOLEAN: u32 = 1 << 2;
export const HAS_DATE: u32 = 1 << 3;
/** A time without a zone, and one with it. */
export const HAS_CLOCK_TIME: u32 = 1 << 4;
export const HAS_INSTANT: u32 = 1 << 5;
/** A lone `-`, which logs write for a missing value. */
export const HAS_DASH: u32 = 1 << 6;
export const HAS_EXPONENT: u32 = 1 << 7;
/** An integer that may not fit 64 bits, or a time whose nanoseconds since 1970 don't. */
export const HAS_WIDE_VALUE: u32 = 1 << 8;

const CAPITAL_T: u8 = 84;
const CAPITAL_Z: u8 = 90;
const TRUE_WORD: u32 = 0x65757274;
const FALS_WORD: u32 = 0x736c6166;
const INT64_DIGITS: u32 = 19;
const INT64_MAX = memory.data<u8>([57, 50, 50, 51, 51, 55, 50, 48, 51, 54, 56, 53, 52, 55, 55, 53, 56, 48, 55]);
const NANOSECOND_PLACES: u32 = 9;
const MAX_NANOSECOND_SECONDS: i64 = 9_223_372_035;
const DAY_SECONDS: i64 = 86_400;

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

// The time that was read last. A date has only its day.
let day: i64 = 0;
let seconds: i64 = 0;
let fraction: i64 = 0;
let fractionPlaces: u32 = 0;

// The last time that was read in full. Its length is 0 if there is none.
let knownStart: usize = 0;
let knownLength: u32 = 0;
let knownKind: u32 = 0;
let knownMinute: i64 = 0;
/** Where its seconds begin, and where they end with their fraction. */
let secondsAt: u32 = 0;
let secondsEnd: u32 = 0;

// @inline
function takeBelow(limit: u32): i32 {
  const value = takeNumber(2, 2);
  return u32(value) < limit ? value : NONE;
}

/** `2024-03-01`, or an access log's `01/Mar/2024`. */
function takeDay(isOfLog: bool): bool {
  const first = isOfLog ? takeNumber(2, 2) : takeNumber(4, 4);
  const mark = isOfLog ? SLASH : MINUS;
  if (!take(mark)) return false;
  const month = isOfLog ? monthAt(at) : takeNumber(2, 2);
  if (isOfLog) moveTo(at + 3);
  if (!take(mark)) return false;
  const days = isOfLog ? epochDay(takeNumber(4, 4), month, first) : epochDay(first, month, takeNumber(2, 2));
  day = isNaN(days) ? 0 : i64(days);
  return !isNaN(days);
}

/** `00`, with up to nine places. */
// @inline
function takeSeconds(): i32 {
  const second = takeBelow(60);
  fraction = 0;
  fractionPlaces = 0;
  if (take(DOT) || take(COMMA)) {
    const start = at;
    fraction = takeNumber(1, NANOSECOND_PLACES);
    fractionPlaces = u32(at - start);
  }
  return fraction < 0 ? NONE : second;
}

/** `10:00:00`, in the cell that begins at `start`. */
function takeClock(start: usize): bool {
  const hour = takeBelow(24);
  const minute = take(COLON) ? takeBelow(60) : NONE;
  if (!take(COLON)) return false;
  secondsAt = u32(at - start);
  const second = takeSeconds();
  secondsEnd = u32(at - start);
  seconds = day * DAY_SECONDS + hour * 3600 + minute * 60 + second;
  return (hour | minute | second) >= 0;
}

/** `Z`, `+01:00`, `+0100` or `+01`. */
function takeUtcOffset(): bool {
  if (take(CAPITAL_Z)) return true;
  take(SPACE);
  if (!isSign(peek())) return false;
  const sign = peek() == MINUS ? -1 : 1;
  moveTo(at + 1);
  const hours = takeBelow(24);
  const minutes = take(COLON) || at < end ? takeBelow(60) : 0;
  seconds -= sign * (hours * 3600 + minutes * 60);
  return (hours | minutes) >= 0;
}

/** Logs are nearly in time order, so most times differ from the one before only in their seconds. */
// @inline
function readAlikeTime(start: usize, length: u32): bool {
  if (length != knownLength || !sameBytes(start, knownStart, secondsAt)) return false;
  if (!sameBytes(start + secondsEnd, knownStart + secondsEnd, length - secondsEnd)) return false;
  openText(start + secondsAt, start + secondsEnd);
  const second = takeSeconds();
  seconds = knownMinute + second;
  return second >= 0 && at == end;
}

/** Returns the kind of time that the cell is, or HAS_TEXT. Set `knownLength` to 0 before each column. */
// @inline
function readTime(start: usize, length: u32): u32 {
  if (readAlikeTime(start, length)) return knownKind;
  knownStart = start;
  knownKind = readWholeTime(start, length);
  knownLength = knownKind & (HAS_CLOCK_TIME | HAS_INSTANT) ? length : 0;
  knownMinute = seconds - twoDigitsAt(start + secondsAt);
  return knownKind;
}

function readWholeTime(start: usize, length: u32): u32 {
  const isOfLog = load<u8>(start, 2) == SLASH;
  fractionPlaces = 0;
  openText(start, start + length);
  if (length < u32("2024-03-01".length) || !takeDay(isOfLog)) return HAS_TEXT;
  if (at == end) return HAS_DATE;
  if (!(isOfLog ? take(COLON) : take(CAPITAL_T) || take(SPACE)) || !takeClock(start)) return HAS_TEXT;
  if (at == end) return HAS_CLOCK_TIME;
  return takeUtcOffset() && at == end ? HAS_INSTANT : HAS_TEXT;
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
  knownLength = 0;
  for (let row: u32 = 0; row < count && !(survey.kinds & HAS_TEXT); row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    if (length > 0 && !surveyNumber(start, length, survey)) survey.kinds |= surveyOther(start, length, survey);
  }
}

// @inline
function scaledNumber(start: usize, length: u32, places: u32): i64 {
  const stop = start + length;
  const isNegative = load<u8>(start) == MINUS;
  let place = start + u32(isNegative);
  let value: i64 = 0;
  for (; place < stop && isDigit(load<u8>(place)); place++) value = value * 10 + (load<u8>(place) - ZERO);
  for (place++; place < stop; place++, places--) value = value * 10 + (load<u8>(place) - ZERO);
  value *= i64(tenTo(places));
  return isNegative ? -value : value;
}

// @inline
function scaledTime(start: usize, length: u32, places: u32): i64 {
  if (readTime(start, length) == HAS_DATE) return day;
  return seconds * i64(tenTo(places)) + fraction * i64(tenTo(places - fractionPlaces));
}

/**
 * Writes each cell that is not null as an integer of `width` bytes, and returns the end. A number, or the seconds of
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
  knownLength = 0;
  let least = load<i64>(range);
  let most = load<i64>(range, sizeof<i64>());
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const length = spanAt(column, row).length;
    if (length == 0) continue;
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
