// Reads a column of times. The files named `time-…` hold the spellings.
import { isBlank, sameBytes, setSpan, spanAt } from "./bytes";
import { isMissing } from "./number";
import { BAD, judge } from "./rows";
import { model, readAlike } from "./time-alike";
import { COMPACT_DATE_DIGITS } from "./time-date";
import { openLayout, readByLayout } from "./time-layout";
import { readDigits, readEpoch } from "./time-number";
import { FIXED_OFFSET, LOCAL_ZONE, NANOSECONDS_A_MS, parts, SECOND_MS } from "./time-parts";
import { forgetStamp, isLikeLastStamp, readKnownStamp, readStamp } from "./time-stamp";
import { at, digitsAhead, end, moveTo, openText } from "./time-text";

/** The bits of `usual`: which of the usual spellings are read where the text has not the layout's shape. */
export const USUAL_STAMPS: u32 = 1;
export const USUAL_NUMBERS: u32 = 2;

/** How times are read, and the arrays that get an entry for each row. */
@unmanaged
export class TimeReading {
  /** The layout, as an array of TimeStep. It may be empty. */
  steps: usize;
  stepCount: u32;
  usual: u32;
  /** Doubles: the whole second in milliseconds since 1970, or NaN for a missing value. */
  times: usize;
  /** Words: the nanoseconds after that second. */
  nanoseconds: usize;
  /**
   * A column. Where a cell's start is not 0, the time is still on a wall clock: that of the zone which the cell names,
   * or the local one if it is empty. A run of rows with one name shares one cell.
   */
  zones: usize;
}

// @inline
function readUsual(usual: u32): f64 {
  const start = at;
  const digits = digitsAhead();
  if (digits < COMPACT_DATE_DIGITS || (digits == COMPACT_DATE_DIGITS && at + digits < end)) {
    const time = usual & USUAL_STAMPS ? readStamp() : NaN;
    if (!isNaN(time) || parts.fault != BAD || !(usual & USUAL_NUMBERS)) return time;
    forgetStamp();
    moveTo(start);
    return readEpoch();
  }
  return usual & USUAL_NUMBERS ? readDigits(digits) : NaN;
}

function readTime(reading: TimeReading): f64 {
  if (reading.stepCount != 0) {
    const start = at;
    const time = readByLayout(reading.steps, reading.stepCount);
    if (!isNaN(time) || parts.fault != BAD) return time;
    moveTo(start);
  }
  return readUsual(reading.usual);
}

/** Fills the arrays of `reading`, and judges what is no time. Returns whether any time is still on a wall clock. */
export function parseTimes(column: usize, count: u32, reading: TimeReading): bool {
  const times = reading.times;
  const nanoseconds = reading.nanoseconds;
  const zones = reading.zones;
  const hasLayout = reading.stepCount != 0;
  let name: usize = 0;
  let nameLength: u32 = 0;
  let anyZone: usize = 0;
  forgetStamp();
  if (hasLayout) openLayout(reading.steps, reading.stepCount);
  for (let row: u32 = 0; row < count; row++) {
    let start = spanAt(column, row).start;
    let stop = start + spanAt(column, row).length;
    let time: f64 = NaN;
    let isKnown = false;
    model.seconds = 0;
    if (!isMissing(start, stop)) {
      while (isBlank(load<u8>(start))) start++;
      while (isBlank(load<u8>(stop - 1))) stop--;
      openText(start, stop);
      parts.fault = BAD;
      isKnown = !hasLayout && isLikeLastStamp();
      time = isKnown ? readKnownStamp() : readTime(reading);
      if (isNaN(time)) judge(row, u8(parts.fault));
    }
    let zone = isNaN(time) ? FIXED_OFFSET : parts.zone;
    const length = zone > LOCAL_ZONE ? parts.zoneLength : 0;
    if (length != 0) {
      if (length == nameLength && sameBytes(zone, name, length)) zone = name;
      name = zone;
      nameLength = length;
    }
    store<f64>(times + (row << 3), time);
    store<u32>(nanoseconds + (row << 2), parts.nanosecond);
    setSpan(zones, row, zone, zone + length);
    anyZone |= zone;
    if (isKnown && model.seconds != 0) row = readAlike(column, row + 1, count, times, nanoseconds, zones) - 1;
  }
  return anyZone != 0;
}

/** Adds to each time its fraction of a second, down to the microsecond where a double can hold that. */
export function addFractions(reading: TimeReading, count: u32): void {
  const times = reading.times;
  const nanoseconds = reading.nanoseconds;
  for (let row: u32 = 0; row < count; row++) {
    const nanosecond = load<u32>(nanoseconds + (row << 2));
    const whole = load<f64>(times + (row << 3)) + f64(nanosecond / NANOSECONDS_A_MS);
    const time = whole + f64((nanosecond % NANOSECONDS_A_MS) / 1000) / 1000;
    // Centuries from 1970, the sum can round up into the next millisecond, and so into the next year.
    store<f64>(times + (row << 3), time < whole + 1 ? time : whole);
  }
}

/** The length of a time in the form whose byte order is the order in time. */
export const ORDERED_TIME_BYTES: u32 = 9;
/** With this added, the seconds from the year 1 to 9999 are positive and fit in five bytes. */
const SECONDS_BIAS: i64 = 1 << 36;

/**
 * Writes the times side by side from `to` on, each as five bytes of biased seconds and four of nanoseconds, both
 * big-endian. `column` gets their spans, and an empty one for a missing value.
 */
export function orderTimes(reading: TimeReading, count: u32, to: usize, column: usize): void {
  for (let row: u32 = 0; row < count; row++, to += ORDERED_TIME_BYTES) {
    const time = load<f64>(reading.times + (row << 3));
    const isPresent = !isNaN(time);
    const seconds: f64 = isPresent ? time / SECOND_MS : 0;
    store<u64>(to, bswap<u64>((i64(seconds) + SECONDS_BIAS) << 24));
    store<u32>(to, bswap<u32>(load<u32>(reading.nanoseconds + (row << 2))), 5);
    setSpan(column, row, to, isPresent ? to + ORDERED_TIME_BYTES : to);
  }
}
