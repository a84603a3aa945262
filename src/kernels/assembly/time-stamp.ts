// Stamps in their usual spellings: a weekday, a date, a clock, a zone and perhaps the year last. Only the date is needed.
import { COLON, COMMA, DOT, isDigit, LOWER_CASE_BIT, MINUS, sameBytes, SLASH, SPACE } from "./bytes";
import { clearAfterMinute, clearParts, FIXED_OFFSET, LOCAL_ZONE, minuteIn, parts } from "./time-parts";
import { secondAfter, takeHalf, timeOfParts, UNSTATED } from "./time-parts";
import { at, digitsAhead, end, isLetter, lettersAhead, moveTo, NONE, peek, take, takeBlanks } from "./time-text";
import { takeFraction, takeMonthName, takeNumber, takeWeekday, takeWord } from "./time-text";
import { isSign, takeOffset, takeZone, takeZoneToEnd } from "./time-zone";

const LETTER_Z: u8 = 122;
export const COMPACT_DATE_DIGITS: u32 = 8;

function takeYearUnlessClock(): void {
  const start = at;
  take(COMMA);
  if (takeBlanks() && digitsAhead() == 4) parts.year = takeNumber(4, 4);
  else moveTo(start);
}

/** `Mar 1, 2024`, or `Mar  1` before a clock. */
function takeMonthFirst(): bool {
  parts.month = takeMonthName();
  take(DOT);
  if (!takeBlanks()) return false;
  parts.day = takeNumber(1, 2);
  takeYearUnlessClock();
  return parts.month != NONE && parts.day != NONE;
}

/** `2024-03-01`, `01/Mar/2024` or `01.03.2024`. Only with dots is the day known to come before the month's number. */
function takeMarkedDate(digits: u32): bool {
  const first = takeNumber(1, 4);
  const mark = u8(peek());
  if (!take(MINUS) && !take(SLASH) && !take(DOT) && !take(SPACE)) return false;
  const isNamed = isLetter(peek());
  parts.month = isNamed ? takeMonthName() : takeNumber(1, 2);
  if (digits == 4) {
    parts.year = first;
    parts.day = take(mark) ? takeNumber(1, 2) : NONE;
  } else {
    if (digits > 2 || (!isNamed && mark != DOT)) return false;
    parts.day = first;
    if (mark == SPACE) takeYearUnlessClock();
    else parts.year = take(mark) ? takeNumber(4, 4) : NONE;
  }
  return parts.year != NONE && parts.month != NONE && parts.day != NONE;
}

/** `20240301`, or `240301` for a year of two digits. */
export function takeCompactDate(yearDigits: u32): void {
  parts.year = takeNumber(yearDigits, yearDigits);
  parts.month = takeNumber(2, 2);
  parts.day = takeNumber(2, 2);
}

/** `10`, `1000`, `100000` or, with milliseconds, `100000250`. */
export function takeCompactClock(): void {
  parts.hour = takeNumber(2, 2);
  if (isDigit(peek())) parts.minute = takeNumber(2, 2);
  if (!isDigit(peek())) return;
  parts.second = takeNumber(2, 2);
  if (take(DOT) || take(COMMA) || isDigit(peek())) parts.nanosecond = takeFraction();
}

function takeDate(): bool {
  if (isLetter(peek())) {
    const weekday = takeWeekday();
    if (weekday != NONE) {
      parts.weekday = weekday;
      take(COMMA);
      takeBlanks();
    }
    if (isLetter(peek())) return takeMonthFirst();
  }
  const digits = digitsAhead();
  if (digits != COMPACT_DATE_DIGITS) return digits > 0 && takeMarkedDate(digits);
  takeCompactDate(4);
  return true;
}

/** What stands between a date and its clock. */
function takeJoint(): bool {
  if (takeWord("t") || take(COLON) || takeWord("_")) return true;
  take(COMMA);
  if (!takeBlanks()) return false;
  takeWord("at ");
  return true;
}

/** AM or PM, the zone, and the year if it comes last. */
function readAfterClock(): f64 {
  takeBlanks();
  if (lettersAhead() <= 2 && takeHalf()) takeBlanks();
  if (parts.year == UNSTATED) {
    if ((isLetter(peek()) || isSign(peek())) && !takeZone()) return NaN;
    takeBlanks();
    if (digitsAhead() == 4) parts.year = takeNumber(4, 4);
  }
  return takeZoneToEnd() && parts.nanosecond != NONE ? timeOfParts() : NaN;
}

/** The last stamp's text up to its minutes, and what that came to. A log's next stamp mostly begins alike. */
let knownText: usize = 0;
let knownLength: u32 = 0;
let knownYear = 0;
/** NaN if the year is still to come. */
let knownMinute: f64 = 0;

/** To be called when the parts, or the text of the last stamp, may have changed. */
// @inline
export function forgetStamp(): void {
  knownLength = 0;
}

/** The endings of nearly all stamps are settled here, without a look at the calendar. */
// @inline
function readAfterMinute(): f64 {
  clearAfterMinute();
  if (take(COLON)) {
    parts.second = takeNumber(2, 2);
    if ((take(DOT) || take(COMMA)) && (parts.nanosecond = takeFraction()) == NONE) return NaN;
  }
  const clockEnd = at;
  if (at + 1 == end && (load<u8>(at) | LOWER_CASE_BIT) == LETTER_Z) {
    parts.zone = FIXED_OFFSET;
    moveTo(end);
  } else if (at < end) {
    take(SPACE);
    if (isSign(peek()) && !takeOffset(2)) return NaN;
  }
  const time = secondAfter(knownMinute);
  if (at == end && !isNaN(time)) return time;
  parts.year = knownYear;
  parts.zone = LOCAL_ZONE;
  parts.offsetSeconds = 0;
  moveTo(clockEnd);
  return readAfterClock();
}

/** Whether the text begins like the last stamp, in which case it is for `readKnownStamp`. */
// @inline
export function isLikeLastStamp(): bool {
  return knownLength - 1 < u32(end - at) && sameBytes(at, knownText, knownLength);
}

// @inline
export function readKnownStamp(): f64 {
  moveTo(at + knownLength);
  return readAfterMinute();
}

/** The whole second, as from `timeOfParts`, or NaN. */
export function readStamp(): f64 {
  const start = at;
  forgetStamp();
  clearParts();
  if (!takeDate()) return NaN;
  // Without a clock, `Mar 24` could be a month of 2024.
  if (at == end) return parts.year == UNSTATED ? NaN : timeOfParts();
  if (!takeJoint()) return NaN;
  const digits = digitsAhead();
  if (digits == 4 || digits == 6) {
    if (parts.year == UNSTATED) return NaN;
    takeCompactClock();
    return readAfterClock();
  }
  parts.hour = takeNumber(1, 2);
  if (!take(COLON)) {
    takeBlanks();
    return lettersAhead() <= 2 && takeHalf() ? readAfterClock() : NaN;
  }
  if ((parts.minute = takeNumber(2, 2)) == NONE) return NaN;
  knownText = start;
  knownLength = u32(at - start);
  knownYear = parts.year;
  knownMinute = minuteIn(knownYear);
  return readAfterMinute();
}

/** A stamp that begins with its date and clock in one run of digits, such as `20240301100000Z`. */
export function readCompactStamp(): f64 {
  forgetStamp();
  clearParts();
  takeCompactDate(4);
  if (isDigit(peek())) takeCompactClock();
  return readAfterClock();
}
