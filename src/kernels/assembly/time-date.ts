// The usual spellings of a date. Each function fills `parts`, and leaves it to the calendar whether the date exists.
import { COMMA, DOT, isDigit, isLetter, MINUS, nonDigits, SLASH, SPACE } from "./bytes";
import { parts } from "./time-parts";
import { at, digitsAhead, end, moveTo, NONE, peek, take, takeBlanks } from "./time-text";
import { monthAt, takeMonthName, takeNumber, takeWeekday, twoDigitsAt } from "./time-text";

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

/** The top bits of the two marks in `2024-03-`. */
const ISO_MARKS: u64 = 0x8000_0080_0000_0000;

/** `2024-03-01`, sooner than `takeMarkedDate` would read it. */
// @inline
function takeIsoDate(): bool {
  const start = at;
  if (start + 8 >= end || nonDigits(load<u64>(start)) != ISO_MARKS) return false;
  if (load<u8>(start, 4) != MINUS || load<u8>(start, 7) != MINUS || !isDigit(load<u8>(start, 8))) return false;
  parts.year = twoDigitsAt(start) * 100 + twoDigitsAt(start + 2);
  parts.month = twoDigitsAt(start + 5);
  moveTo(start + 8);
  parts.day = takeNumber(1, 2);
  return true;
}

const ACCESS_DATE_BYTES: u32 = 11;
/** The top bits of the first four bytes of a word. */
const FOUR_TOPS: u64 = 0x8080_8080;

/** `01/Mar/2024`, likewise. */
// @inline
function takeAccessDate(): bool {
  const start = at;
  if (start + ACCESS_DATE_BYTES > end || load<u8>(start, 2) != SLASH || load<u8>(start, 6) != SLASH) return false;
  if (u16(nonDigits(load<u64>(start))) != 0 || (nonDigits(load<u64>(start, 7)) & FOUR_TOPS) != 0) return false;
  parts.month = monthAt(start + 3);
  if (parts.month == NONE) return false;
  parts.day = twoDigitsAt(start);
  parts.year = twoDigitsAt(start + 7) * 100 + twoDigitsAt(start + 9);
  moveTo(start + ACCESS_DATE_BYTES);
  return true;
}

/** Any spelling, with or without a weekday in front. */
// @inline
export function takeDate(): bool {
  return takeIsoDate() || takeAccessDate() || takeOtherDate();
}

/** The lengths of ` 10:00:00.` and of the fractions that follow it. */
const BEFORE_FRACTION_BYTES: u32 = 10;
const GLOG_FRACTION_DIGITS: u32 = 6;
const LOGCAT_FRACTION_DIGITS: u32 = 3;

/** glog's `0301 10:00:00.123456` and Android's `03-01 10:00:00.123`. Only these exact forms have the month first. */
function takeLoggersDate(digits: u32): bool {
  const start = at;
  const isGlog = digits == 4;
  if (!isGlog && (digits != 2 || load<u8>(start, 2) != MINUS)) return false;
  const dateEnd = start + 4 + u32(!isGlog);
  const fraction = dateEnd + BEFORE_FRACTION_BYTES;
  if (fraction + (isGlog ? GLOG_FRACTION_DIGITS : LOGCAT_FRACTION_DIGITS) != end) return false;
  if (load<u8>(dateEnd) != SPACE || load<u8>(fraction - 1) != DOT) return false;
  parts.month = takeNumber(2, 2);
  take(MINUS);
  parts.day = takeNumber(2, 2);
  return true;
}

function takeOtherDate(): bool {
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
  if (takeLoggersDate(digits)) return true;
  if (digits != COMPACT_DATE_DIGITS) return digits > 0 && takeMarkedDate(digits);
  takeCompactDate(4);
  return true;
}
