// Writes a time as a bucket is named: `2024-03-01T10:00:00Z`.
import { CAPITAL_T, CAPITAL_Z, COLON, MINUS, setSpan, ZERO } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";
import { DAYS_TO_EPOCH, SECOND_MS } from "./time-parts";

const NAME_BYTES: u32 = 20;
const SECONDS_A_DAY: u64 = 86_400;
/** The calendar repeats after 400 years. These are the days in them, and in four years. */
const DAYS_OF_400: u32 = 146_097;
const DAYS_OF_4: u32 = 1461;
const LAST_YEAR: u32 = 9999;

// @inline
function writeTwoDigits(to: usize, value: u32): void {
  store<u8>(to, ZERO + value / 10);
  store<u8>(to, ZERO + (value % 10), 1);
}

// @inline
function writePart(to: usize, mark: u8, value: u32): void {
  store<u8>(to, mark);
  writeTwoDigits(to + 1, value);
}

/** Puts the name in scratch. False if `time` is no whole second, or not from March of the year 0 to the year 9999. */
export function setTimeName(column: usize, row: u32, time: f64): bool {
  // Years that begin in March end with their leap day.
  const sinceMarch = time / SECOND_MS + f64(DAYS_TO_EPOCH) * f64(SECONDS_A_DAY);
  if (!(sinceMarch >= 0) || sinceMarch != floor(sinceMarch) || sinceMarch > f64(SECONDS_A_DAY << 22)) return false;
  const second = u32(u64(sinceMarch) % SECONDS_A_DAY);
  // Counted in quarters of a day, all centuries have one length, and so have all years of a century.
  const quarters = 4 * u32(u64(sinceMarch) / SECONDS_A_DAY) + 3;
  const quartersInCentury = (quarters % DAYS_OF_400) | 3;
  const dayOfYear = (quartersInCentury % DAYS_OF_4) / 4;
  // Every five months from March on have 153 days.
  const monthsPassed = (5 * dayOfYear + 2) / 153;
  const isNextYear = u32(monthsPassed >= 10);
  const year: u32 = 100 * (quarters / DAYS_OF_400) + quartersInCentury / DAYS_OF_4 + isNextYear;
  if (year > LAST_YEAR) return false;

  const start = borrowScratch(NAME_BYTES);
  writeTwoDigits(start, year / 100);
  writeTwoDigits(start + 2, year % 100);
  writePart(start + 4, MINUS, monthsPassed + 3 - 12 * isNextYear);
  writePart(start + 7, MINUS, dayOfYear - (153 * monthsPassed + 2) / 5 + 1);
  writePart(start + 10, CAPITAL_T, second / 3600);
  writePart(start + 13, COLON, (second / 60) % 60);
  writePart(start + 16, COLON, second % 60);
  store<u8>(start + 19, CAPITAL_Z);
  keepScratch(start + NAME_BYTES);
  setSpan(column, row, start, start + NAME_BYTES);
  return true;
}
