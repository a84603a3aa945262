// The parts that a time was written in, and the calendar that makes milliseconds since 1970 of them.
import { BAD } from "./rows";
import { NONE, takeWord } from "./time-text";

export const SECOND_MS: f64 = 1000;
export const MINUTE_MS: f64 = 60 * SECOND_MS;
export const DAY_MS: f64 = 1440 * MINUTE_MS;
export const NANOSECONDS_A_MS: u32 = 1_000_000;

// The verdicts on a cell that is no time for a particular reason.
export const DATE_OR_EPOCH: u8 = BAD + 1;
export const EARLY_EPOCH: u8 = BAD + 2;
export const NO_SUCH_TIME: u8 = BAD + 3;
export const NOT_IN_THAT_YEAR: u8 = BAD + 4;
/** Given in TypeScript, which knows the zones. */
export const UNCLEAR_ZONE: u8 = BAD + 5;

/** A part that the text does not have. */
export const UNSTATED = -2;
const MORNING = 0;
const AFTERNOON = 12;
/** The `zone` of a time that states its offset, and of one that says nothing of its zone. */
export const FIXED_OFFSET: usize = 0;
export const LOCAL_ZONE: usize = 1;

@unmanaged
export class TimeParts {
  year: i32;
  month: i32;
  day: i32;
  /** From 1. It stands in for month and day. */
  dayOfYear: i32;
  weekday: i32;
  hour: i32;
  minute: i32;
  second: i32;
  nanosecond: i32;
  /** The hour at which the stated half of the day begins. */
  half: i32;
  /** How far the clock is ahead of UTC. */
  offsetSeconds: i32;
  /** FIXED_OFFSET, LOCAL_ZONE, or where the zone's name begins. */
  zone: usize;
  zoneLength: u32;
  /** The verdict, should the text turn out to be no time. */
  fault: u32;
}

export const parts = changetype<TimeParts>(memory.data(offsetof<TimeParts>(), 16));

/** Forgets all that follows the minute. */
// @inline
export function clearAfterMinute(): void {
  parts.second = parts.nanosecond = parts.offsetSeconds = 0;
  parts.half = UNSTATED;
  parts.zone = LOCAL_ZONE;
}

// @inline
export function clearParts(): void {
  parts.year = parts.dayOfYear = parts.weekday = UNSTATED;
  parts.month = parts.day = 1;
  parts.hour = parts.minute = 0;
  clearAfterMinute();
}

export function refuse(fault: u8): f64 {
  parts.fault = fault;
  return NaN;
}

/** AM or PM. */
export function takeHalf(): bool {
  if (takeWord("am") || takeWord("a.m.")) parts.half = MORNING;
  else if (takeWord("pm") || takeWord("p.m.")) parts.half = AFTERNOON;
  else return false;
  return true;
}

// @inline
function isLeap(year: i32): bool {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/** From 1 March of the year 0 to 1 January 1970. */
export const DAYS_TO_EPOCH = 719_468;

/** Days since 1970, or NaN if there is no such date. */
// @inline
export function epochDay(year: i32, month: i32, day: i32): f64 {
  const days = 30 + ((month + (month >> 3)) & 1) - i32(month == 2) * (2 - i32(isLeap(year)));
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > days) return NaN;
  // Years that begin in March have their leap day last.
  const years = u32(year) - u32(month < 3);
  const dayOfYear: u32 = (153 * (u32(month + 9) % 12) + 2) / 5 + day - 1;
  return f64(i32(years * 365 + years / 4 - years / 100 + years / 400 + dayOfYear) - DAYS_TO_EPOCH);
}

// @inline
function dayIn(year: i32): f64 {
  if (parts.dayOfYear == UNSTATED) return epochDay(year, parts.month, parts.day);
  return u32(parts.dayOfYear - 1) < 365 + u32(isLeap(year)) ? epochDay(year, 1, 1) + parts.dayOfYear - 1 : NaN;
}

/** The start of the minute on the stamp's own clock, or NaN if that year has no such minute. */
// @inline
export function minuteIn(year: i32): f64 {
  let hour = parts.hour;
  if (u32(hour) > 23 || u32(parts.minute) > 59 || (parts.half == MORNING && hour > 12)) return NaN;
  if (parts.half != UNSTATED) hour = (hour % 12) + parts.half;
  return dayIn(year) * DAY_MS + f64(hour * 60 + parts.minute) * MINUTE_MS;
}

/** The whole second, given the start of its minute. A leap second is the first of the next minute. */
// @inline
export function secondAfter(minute: f64): f64 {
  return u32(parts.second) > 60 ? NaN : minute + f64(parts.second - parts.offsetSeconds) * SECOND_MS;
}

let givenYear = 0;
let monthsOfNextYear = 0;
let latest: f64 = 0;
let localOffsetMs: f64 = 0;

/**
 * Says how `parseTimes` reads a stamp without a year: in `year`, or if that is 0, in the latest year that puts it no
 * later than `latestMs`. The local zone is then `offsetMs` ahead of UTC. If `latestMs` is NaN, such a stamp is bad.
 * The first `nextYearsMonths` months are in the year after `year`.
 */
export function setMissingYear(year: i32, nextYearsMonths: i32, latestMs: f64, offsetMs: f64): void {
  givenYear = year;
  monthsOfNextYear = nextYearsMonths;
  latest = latestMs;
  localOffsetMs = offsetMs;
}

/** How long before `latestMs` the stamps without a year have been put. That shows for which others they stay there. */
let leastAge: f64 = Infinity;
let greatestAge: f64 = -Infinity;

export function forgetYearlessAges(): void {
  leastAge = Infinity;
  greatestAge = -Infinity;
}

export function leastYearlessAge(): f64 {
  return leastAge;
}

export function greatestYearlessAge(): f64 {
  return greatestAge;
}

const A_LEAP_YEAR = 2000;
const MEAN_YEAR_MS: f64 = 365.2425 * DAY_MS;
/** 29 February can be eight years back, and the search begins up to two years ahead. */
const YEARS_SEARCHED = 11;
/** 1 January 1970 was a Thursday. */
const EPOCH_WEEKDAY = 4;

function missingYear(): i32 {
  if (givenYear != 0) return givenYear + i32(parts.dayOfYear == UNSTATED && parts.month <= monthsOfNextYear);
  if (isNaN(latest)) return NONE;
  const limit = latest + (parts.zone == FIXED_OFFSET ? 0 : localOffsetMs);
  const first = 1971 + i32(floor(limit / MEAN_YEAR_MS));
  for (let year = first; year > first - YEARS_SEARCHED; year--) {
    const age = limit - secondAfter(minuteIn(year));
    if (!(age >= 0)) continue;
    leastAge = min(leastAge, age);
    greatestAge = max(greatestAge, age);
    return year;
  }
  return NONE;
}

/** The whole second that the parts name, in milliseconds. It is on the wall clock unless they have an offset. */
export function timeOfParts(): f64 {
  const hasYear = parts.year != UNSTATED;
  const time = secondAfter(minuteIn(hasYear ? parts.year : A_LEAP_YEAR));
  if (isNaN(time)) return refuse(NO_SUCH_TIME);
  if (hasYear) return time;
  const year = missingYear();
  const day = dayIn(year);
  // The weekday is the only evidence against a year that the stamp does not state.
  if (isNaN(day) || (parts.weekday != UNSTATED && (i32(day) + EPOCH_WEEKDAY - parts.weekday) % 7 != 0))
    return refuse(NOT_IN_THAT_YEAR);
  return secondAfter(minuteIn(year));
}
