// Times that are written as one number: counts since 1970, a spreadsheet's days, and dates without marks.
import { DOT, ZERO } from "./bytes";
import { numeral, readNumber, tenTo } from "./number";
import { COMPACT_DATE_DIGITS, takeCompactDate } from "./time-date";
import { clearParts, DATE_OR_EPOCH, DAY_MS, EARLY_EPOCH, FIXED_OFFSET, LOCAL_ZONE, MINUTE_MS } from "./time-parts";
import { minuteIn, NO_SUCH_TIME, parts, refuse, SECOND_MS, secondAfter } from "./time-parts";
import { forgetStamp, readCompactStamp, takeCompactClock } from "./time-stamp";
import { at, end, moveTo, takeFraction, takeNumber, twoDigitsAt } from "./time-text";

/** How many more digits a count has in this unit than in seconds. */
export const SECONDS = 0;
export const MILLISECONDS = 3;
const NANOSECONDS = 9;
const BILLION: i32 = 1_000_000_000;
/** From 2001 to 2286. No two units can be mistaken for each other between 1973 and then. */
const EPOCH_DIGITS = 10;
const START_OF_1973_MS: f64 = 94_694_400_000;
const START_OF_YEAR_1_MS: f64 = -62_135_596_800_000;
const END_OF_9999_MS: f64 = 253_402_300_800_000;
const MAX_SECOND_DIGITS = 12;

/** The place of the next digit of `numeral`. */
let digit: usize = 0;

/** The next `count` digits of `numeral`, which goes on with zeros. */
// @inline
function takeDigits(count: i32): i64 {
  let value: i64 = 0;
  let next = digit;
  for (; count > 0 && next < numeral.digitsEnd; count--) {
    if (load<u8>(next) == DOT) next++;
    value = value * 10 + load<u8>(next++) - ZERO;
  }
  digit = next;
  return value * tenTo(max(count, 0));
}

/** Reads `numeral` as a count since 1970. Gives its whole second in milliseconds, and leaves the rest in `parts`. */
export function epochIn(unit: i32): f64 {
  const whole = numeral.magnitude - unit;
  if (whole > MAX_SECOND_DIGITS) return refuse(NO_SUCH_TIME);
  digit = numeral.digits;
  let seconds = takeDigits(whole);
  let nanosecond = i32(takeDigits(NANOSECONDS + min(whole, 0)));
  if (numeral.negative) {
    seconds = -seconds - i64(nanosecond > 0);
    nanosecond = (BILLION - nanosecond) % BILLION;
  }
  parts.nanosecond = nanosecond;
  parts.zone = FIXED_OFFSET;
  const time = f64(seconds) * SECOND_MS;
  return time >= START_OF_YEAR_1_MS && time < END_OF_9999_MS ? time : refuse(NO_SUCH_TIME);
}

/** A count since 1970, whose size shows its unit. */
export function readEpoch(): f64 {
  if (!readNumber(at, end, false) || numeral.magnitude > EPOCH_DIGITS + NANOSECONDS) return NaN;
  const time = epochIn((max(numeral.magnitude - EPOCH_DIGITS + 2, 0) / 3) * 3);
  return time >= START_OF_1973_MS ? time : refuse(EARLY_EPOCH);
}

/** Whether the text begins with a number of so many digits in this range. */
// @inline
function beginsWith(digits: u32, least: i32, most: i32): bool {
  const start = at;
  const number = takeNumber(digits, digits);
  moveTo(start);
  return number >= least && number <= most;
}

/** Whether the text, which is all digits, is a valid date and clock. */
function spellsDate(yearDigits: u32): bool {
  const start = at;
  clearParts();
  takeCompactDate(yearDigits);
  if (at < end) takeCompactClock();
  moveTo(start);
  return !isNaN(secondAfter(minuteIn(parts.year)));
}

// The lengths of a date with its hour, minute, second and millisecond.
const TO_THE_HOUR: u32 = 10;
const TO_THE_MINUTE: u32 = 12;
const TO_THE_SECOND: u32 = 14;
const TO_THE_MILLISECOND: u32 = 17;

/**
 * Whether digits that are an epoch are as likely a date. Only years that data has raise the doubt, so that no epoch
 * from 2001 to May 2032 does: `1903011012` is no hour in 1903.
 */
function isAlsoDate(digits: u32): bool {
  if (digits == COMPACT_DATE_DIGITS) return spellsDate(4);
  if (digits == TO_THE_HOUR && beginsWith(4, 1970, 2099) && spellsDate(4)) return true;
  // With a year of two digits, from 2020 to 2039, these lengths reach to the minute and the second.
  return (digits == TO_THE_HOUR || digits == TO_THE_MINUTE) && beginsWith(2, 20, 39) && spellsDate(2);
}

/** Whether bare digits are an epoch from 2001 to 2030, in any unit. Nearly all are, and none of them is in doubt. */
// @inline
function isPresentEpoch(digits: u32): bool {
  const places = digits - EPOCH_DIGITS;
  return places <= u32(NANOSECONDS) && places % 3 == 0 && u32(twoDigitsAt(at) - 10) < 9;
}

// @inline
function readPresentEpoch(): f64 {
  const start = at;
  let seconds: u32 = 0;
  for (let pair = 0; pair < EPOCH_DIGITS; pair += 2) seconds = seconds * 100 + twoDigitsAt(start + pair);
  moveTo(start + EPOCH_DIGITS);
  parts.nanosecond = at < end ? takeFraction() : 0;
  parts.zone = FIXED_OFFSET;
  return f64(seconds) * SECOND_MS;
}

/** Reads a text that begins with this many digits, and with no date that a mark would end. */
export function readDigits(digits: u32): f64 {
  forgetStamp();
  const isBare = at + digits == end;
  if (isBare && isPresentEpoch(digits)) return readPresentEpoch();
  if (digits == TO_THE_MINUTE && beginsWith(4, 1900, 2099)) {
    // As milliseconds these are in 1976. One that is no date shows that the others may be none either.
    const time = readCompactStamp();
    return isNaN(time) && isBare ? refuse(DATE_OR_EPOCH) : time;
  }
  // As epochs, these would be before 1973 or after 2286.
  const isDate = digits == COMPACT_DATE_DIGITS || digits == TO_THE_SECOND || digits == TO_THE_MILLISECOND;
  if (isDate && beginsWith(4, 1000, 2999)) return readCompactStamp();
  return isBare && isAlsoDate(digits) ? refuse(DATE_OR_EPOCH) : readEpoch();
}

/** The serial number of 1 January 1970. */
const SERIAL_EPOCH: f64 = 25_569;
/** Spreadsheets give this number to 29 February 1900, a day that never was. */
const FALSE_LEAP_DAY: i64 = 60;
const MAX_SERIAL_DIGITS = 7;
const FRACTION_DIGITS = 15;

/** A spreadsheet's serial number: days from 1900 on the wall clock, with the time of day as a fraction. */
export function readSerialDay(): f64 {
  if (!readNumber(at, end, false)) return NaN;
  if (numeral.negative || u32(numeral.magnitude - 1) >= u32(MAX_SERIAL_DIGITS)) return refuse(NO_SUCH_TIME);
  digit = numeral.digits;
  const day = takeDigits(numeral.magnitude);
  const exact = (f64(takeDigits(FRACTION_DIGITS)) / f64(tenTo(FRACTION_DIGITS))) * DAY_MS;
  // 8:00 is saved as .33333, which is 7:59:59.7. The roundest time that would be saved with these digits is meant.
  const leeway = DAY_MS / 2 / f64(tenTo(min(numeral.places, FRACTION_DIGITS)));
  let clock = nearest(exact / MINUTE_MS) * MINUTE_MS;
  if (abs(clock - exact) > leeway) clock = nearest(exact / SECOND_MS) * SECOND_MS;
  if (abs(clock - exact) > leeway) clock = nearest(exact);
  const second = floor(clock / SECOND_MS) * SECOND_MS;
  parts.nanosecond = i32(((clock - second) * BILLION) / SECOND_MS);
  parts.zone = LOCAL_ZONE;
  const time = (f64(day + i64(day < FALSE_LEAP_DAY)) - SERIAL_EPOCH) * DAY_MS + second;
  return day == FALSE_LEAP_DAY || time >= END_OF_9999_MS ? refuse(NO_SUCH_TIME) : time;
}
