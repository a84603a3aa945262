// Stamps in their usual spellings: a weekday, a date, a clock, a zone and perhaps the year last. Only the date is needed.
import {
  COLON,
  COMMA,
  DOT,
  isDigit,
  isLetter,
  LETTER_T,
  LOWER_CASE_BIT,
  nonDigits,
  sameBytes,
  SPACE,
  UNDERSCORE,
} from "./bytes";
import { model } from "./time-alike";
import { takeCompactDate, takeDate } from "./time-date";
import { clearAfterMinute, clearParts, FIXED_OFFSET, LOCAL_ZONE, minuteIn, parts } from "./time-parts";
import { secondAfter, takeHalf, timeOfParts, UNSTATED } from "./time-parts";
import { at, digitsAhead, end, lettersAhead, moveTo, NONE, peek, take, takeBlanks } from "./time-text";
import { takeFraction, takeLetter, takeNumber, takeWord, twoDigitsAt } from "./time-text";
import { isSign, takeOffset, takeZone, takeZoneToEnd } from "./time-zone";

const LETTER_Z: u8 = 122;
/** The top bit of the colon in `10:00`. */
const CLOCK_MARK: u64 = 0x80_0000;
const CLOCK_BYTES: u32 = 5;

/** `10`, `1000`, `100000` or, with milliseconds, `100000250`. */
export function takeCompactClock(): void {
  parts.hour = takeNumber(2, 2);
  if (isDigit(peek())) parts.minute = takeNumber(2, 2);
  if (!isDigit(peek())) return;
  parts.second = takeNumber(2, 2);
  if (take(DOT) || take(COMMA) || isDigit(peek())) parts.nanosecond = takeFraction();
}

/** `10:00`, sooner than digit by digit. */
// @inline
function takePaddedClock(): bool {
  const start = at;
  const marks = nonDigits(load<u64>(start)) & ((u64(1) << (8 * CLOCK_BYTES)) - 1);
  if (start + CLOCK_BYTES > end || marks != CLOCK_MARK || load<u8>(start, 2) != COLON) return false;
  parts.hour = twoDigitsAt(start);
  parts.minute = twoDigitsAt(start + 3);
  moveTo(start + CLOCK_BYTES);
  return true;
}

/** What stands between a date and its clock. */
// @inline
function takeJoint(): bool {
  if (takeLetter(LETTER_T) || take(COLON) || take(UNDERSCORE)) return true;
  take(COMMA);
  if (!takeBlanks()) return false;
  if (isLetter(peek())) takeWord("at ");
  else if (!isDigit(peek())) takeWord("- ");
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

/** `1000`, `100000` or `10 AM`, and all that follows. */
function readFromClockWithoutColon(): f64 {
  const digits = digitsAhead();
  if (parts.year != UNSTATED && (digits == 4 || digits == 6)) takeCompactClock();
  else {
    parts.hour = takeNumber(1, 2);
    takeBlanks();
    if (lettersAhead() > 2 || !takeHalf()) return NaN;
  }
  return readAfterClock();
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
  const minuteEnd = at;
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
  if (at == end && !isNaN(time)) {
    if (clockEnd > minuteEnd) model.seconds = minuteEnd + 1;
    model.clockEnd = clockEnd;
    return time;
  }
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
  if (!takePaddedClock()) {
    if (load<u8>(at, 1) != COLON) return readFromClockWithoutColon();
    parts.hour = takeNumber(1, 1);
    if (!take(COLON) || (parts.minute = takeNumber(2, 2)) == NONE) return NaN;
  }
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
