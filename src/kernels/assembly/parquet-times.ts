// Reads the times that a Parquet column holds as such: those of ISO 8601, and those of access logs.
import { CAPITAL_T, CAPITAL_Z, COLON, COMMA, DOT, MINUS, sameBytes, SLASH, SPACE } from "./bytes";
import { tenTo } from "./number";
import { HAS_CLOCK_TIME, HAS_DATE, HAS_INSTANT, HAS_TEXT } from "./parquet-kinds";
import { epochDay } from "./time-parts";
import { at, end, monthAt, moveTo, NONE, openText, peek, take, takeNumber, twoDigitsAt } from "./time-text";
import { isSign } from "./time-zone";

const NANOSECOND_PLACES: u32 = 9;
const DAY_SECONDS: i64 = 86_400;

// The time that was read last. A date has only its day.
let day: i64 = 0;
export let seconds: i64 = 0;
let fraction: i64 = 0;
export let fractionPlaces: u32 = 0;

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

/** Returns the kind of time that the cell is, or HAS_TEXT. */
// @inline
export function readTime(start: usize, length: u32): u32 {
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

/** Comes before each column, since the last one's text may be gone. */
export function forgetKnownTime(): void {
  knownLength = 0;
}

/** A date's day, or a time's seconds since 1970, scaled to have no `places`. */
// @inline
export function scaledTime(start: usize, length: u32, places: u32): i64 {
  if (readTime(start, length) == HAS_DATE) return day;
  return seconds * i64(tenTo(places)) + fraction * i64(tenTo(places - fractionPlaces));
}
