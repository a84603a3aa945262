// Times as logs write them: ISO 8601 and its everyday spellings, access-log stamps, and epoch numbers.
import {
  COLON,
  COMMA,
  DOT,
  isBlank,
  LOWER_CASE_BIT,
  MINUS,
  PLUS,
  sameBytes,
  SLASH,
  SPACE,
  spanAt,
  ZERO,
} from "./bytes";
import { isMissing, numeral, readNumber, tenTo } from "./number";
import { BAD, judge } from "./rows";

const LETTER_T: u8 = 116;
const LETTER_Z: u8 = 122;
const UTC: u32 = 0x637475;
const GMT: u32 = 0x746d67;
/** The first three letters of each month, in lower case, first letter lowest. */
const MONTHS = memory.data<u32>([
  0x6e616a, 0x626566, 0x72616d, 0x727061, 0x79616d, 0x6e756a, 0x6c756a, 0x677561, 0x706573, 0x74636f, 0x766f6e,
  0x636564,
]);
const MINUTE_MS: f64 = 60_000;

// The text being read. A malformed piece gives -1, which every later range check refuses.
let at: usize = 0;
let end: usize = 0;
let zoned = false;

// @inline
function takeNumber(least: u32, most: u32): i32 {
  const start = at;
  const limit = min(end, start + most);
  let stop = start;
  let value = 0;
  for (; stop < limit; stop++) {
    const digit = u32(load<u8>(stop)) - ZERO;
    if (digit > 9) break;
    value = value * 10 + digit;
  }
  at = stop;
  return stop - start < least ? -1 : value;
}

// @inline
function take(byte: u8): bool {
  if (at == end || load<u8>(at) != byte) return false;
  at++;
  return true;
}

// @inline
function takeLetter(letter: u8): bool {
  return take(letter) || take(letter ^ LOWER_CASE_BIT);
}

// @inline
function threeLetters(): u32 {
  return at + 3 <= end ? (load<u32>(at) | 0x202020) & 0xffffff : 0;
}

function takeMonthName(): i32 {
  const name = threeLetters();
  for (let month = 0; month < 12; month++) {
    if (load<u32>(MONTHS + month * 4) != name) continue;
    at += 3;
    return month + 1;
  }
  return -1;
}

/** Days since 1970, or NaN if there is no such date. */
function epochDay(year: i32, month: i32, day: i32): f64 {
  const leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const days = month == 2 ? 28 + i32(leap) : 30 + ((month + (month >> 3)) & 1);
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > days) return NaN;
  // Years that begin in March have their leap day last.
  const years = year - i32(month < 3);
  const dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
  return f64(years * 365 + years / 4 - years / 100 + years / 400 + dayOfYear - 719468);
}

/** The year comes first, or the month has a name: day and month are never guessed. */
function takeDate(): f64 {
  const start = at;
  const first = takeNumber(1, 4);
  const yearFirst = at - start == 4;
  const mark = load<u8>(at);
  if (!take(MINUS) && !take(SLASH) && !take(DOT) && !take(SPACE)) return NaN;
  const month = yearFirst ? takeNumber(1, 2) : takeMonthName();
  if (!take(mark)) return NaN;
  return yearFirst ? epochDay(first, month, takeNumber(1, 2)) : epochDay(takeNumber(4, 4), month, first);
}

/** Milliseconds since midnight. */
function takeHourAndMinute(): f64 {
  const hour = takeNumber(1, 2);
  const minute = take(COLON) ? takeNumber(2, 2) : -1;
  return u32(hour) > 23 || u32(minute) > 59 ? NaN : f64(hour * 60 + minute) * MINUTE_MS;
}

/** Milliseconds, to the microsecond. */
// @inline
function takeSeconds(): f64 {
  const second = take(COLON) ? takeNumber(2, 2) : 0;
  if (u32(second) > 60) return NaN;
  if (!take(DOT) && !take(COMMA)) return f64(second * 1000);
  const start = at;
  const digits = takeNumber(1, 9);
  if (digits < 0) return NaN;
  return f64(second * 1000) + f64((digits * i32(tenTo(9 - u32(at - start)))) / 1000) / 1000;
}

/** Milliseconds ahead of UTC. */
function takeZone(): f64 {
  zoned = at < end;
  take(SPACE);
  if (threeLetters() == UTC || threeLetters() == GMT) at += 3;
  if (at == end || takeLetter(LETTER_Z)) return 0;
  const sign: f64 = take(PLUS) ? 1 : take(MINUS) ? -1 : NaN;
  const hours = takeNumber(2, 2);
  const minutes = take(COLON) || at < end ? takeNumber(2, 2) : 0;
  return u32(hours) > 23 || u32(minutes) > 59 ? NaN : sign * f64(hours * 60 + minutes) * MINUTE_MS;
}

/** The last stamp's text up to its minutes, and what that came to. A log's next stamp mostly begins alike. */
let knownText: usize = 0;
let knownLength: u32 = 0;
let knownMinute: f64 = 0;

function readStamp(): f64 {
  const start = at;
  zoned = false;
  if (knownLength - 1 < u32(end - at) && sameBytes(at, knownText, knownLength)) at += knownLength;
  else {
    const midnight = takeDate() * 1440 * MINUTE_MS;
    if (!takeLetter(LETTER_T) && !take(SPACE) && !take(COLON)) return at == end ? midnight : NaN;
    knownMinute = midnight + takeHourAndMinute();
    knownText = start;
    knownLength = isNaN(knownMinute) ? 0 : u32(at - start);
  }
  const seconds = takeSeconds();
  const time = knownMinute + (seconds - takeZone());
  return at == end ? time : NaN;
}

/** Seconds below 10^11 (the year 5138), milliseconds from there to 10^13 (the year 2286). */
function readEpoch(start: usize): f64 {
  if (!readNumber(start, end, false) || numeral.magnitude > 13) return NaN;
  zoned = true;
  let power = numeral.magnitude + (numeral.magnitude <= 11 ? 6 : 3);
  let microseconds: i64 = 0;
  for (let digit = numeral.digits; power > 0; power--) {
    if (load<u8>(digit) == DOT) digit++;
    microseconds = microseconds * 10 + (digit < numeral.digitsEnd ? load<u8>(digit++) - ZERO : 0);
  }
  // 20240301 is more likely a date than a second in August 1970.
  const date = i32(microseconds / 1_000_000);
  const isDate = numeral.magnitude == 8 && u32(date / 1_000_000 - 19) < 2;
  if (isDate && !isNaN(epochDay(date / 10000, (date / 100) % 100, date % 100))) return NaN;
  return f64(numeral.negative ? -microseconds : microseconds) / 1000;
}

/**
 * Writes each cell as epoch milliseconds, NaN for a missing value; anything else is a bad record.
 * `local` gets a 1 for a stamp without a zone, which is read as UTC.
 */
export function parseTimes(column: usize, count: u32, times: usize, local: usize): void {
  knownLength = 0;
  for (let row: u32 = 0; row < count; row++) {
    let start = spanAt(column, row).start;
    end = start + spanAt(column, row).length;
    let time: f64 = NaN;
    if (!isMissing(start, end)) {
      while (isBlank(load<u8>(start))) start++;
      while (isBlank(load<u8>(end - 1))) end--;
      at = start;
      time = readStamp();
      if (isNaN(time)) time = readEpoch(start);
      if (isNaN(time)) judge(row, BAD);
    }
    store<f64>(times + (row << 3), time);
    store<u8>(local + row, !zoned && !isNaN(time));
  }
}
