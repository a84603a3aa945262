// Writes a time as a bucket is named: `2024-03-01T10:00:00Z`.
import { setSpan, VECTOR_BYTES } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";
import { DAYS_TO_EPOCH, SECOND_MS } from "./time-parts";

const NAME_BYTES: u32 = 20;
const SECONDS_A_DAY: u64 = 86_400;
/** The calendar repeats after 400 years. These are the days in them, and in four years. */
const DAYS_OF_400: u32 = 146_097;
const DAYS_OF_4: u32 = 1461;
const LAST_YEAR: u32 = 9999;

/** For numbers below 100, multiplying by this and shifting by TENTH_BITS divides by ten. */
const TENTH: u64 = 103;
const TENTH_BITS: u64 = 10;
const LOW_NIBBLES: u64 = 0x000f_000f_000f_000f;

/** `0000-00-`, `00T00:00` and `:00Z` as numbers, the first byte lowest. */
const BLANK_NAME = memory.data<u64>([0x2d30_302d_3030_3030, 0x3030_3a30_3054_3030, 0x5a30_303a], 16);
/** For each byte of a name, the lane of its digit, or -1 if it has none. */
const DIGIT_LANES = memory.data<i8>([0, 1, 2, 3, -1, 4, 5, -1, 6, 7, -1, 8, 9, -1, 10, 11, -1, 12, 13, -1], 16);

/** The two digits of each of four numbers below 100, a byte for each. */
// @inline
function digitsOf(first: u64, second: u64, third: u64, fourth: u64): u64 {
  const numbers = first | (second << 16) | (third << 32) | (fourth << 48);
  const tens = ((numbers * TENTH) >> TENTH_BITS) & LOW_NIBBLES;
  return tens | ((numbers - tens * 10) << 8);
}

/** Writes sixteen bytes of a name, from `offset` on. */
// @inline
function writeName(start: usize, offset: u32, digits: v128): void {
  v128.store(
    start + offset,
    v128.or(v128.load(BLANK_NAME + offset), i8x16.swizzle(digits, v128.load(DIGIT_LANES + offset))),
  );
}

/** Puts the name in scratch. False if `time` is no whole second, or not from March of the year 0 to the year 9999. */
// @inline
export function setTimeName(column: usize, row: u32, time: f64): bool {
  // Years that begin in March end with their leap day.
  const sinceMarch = time / SECOND_MS + f64(DAYS_TO_EPOCH) * f64(SECONDS_A_DAY);
  if (!(sinceMarch >= 0) || sinceMarch != floor(sinceMarch) || sinceMarch > f64(SECONDS_A_DAY << 22)) return false;
  const second = u32(u64(sinceMarch) % SECONDS_A_DAY);
  // Counted in quarters of a day, all centuries have one length, and so have all years of a century.
  const quarters: u32 = 4 * u32(u64(sinceMarch) / SECONDS_A_DAY) + 3;
  const quartersInCentury = (quarters % DAYS_OF_400) | 3;
  const dayOfYear = (quartersInCentury % DAYS_OF_4) / 4;
  // Every five months from March on have 153 days.
  const monthsPassed: u32 = (5 * dayOfYear + 2) / 153;
  const isNextYear = u32(monthsPassed >= 10);
  const year: u32 = 100 * (quarters / DAYS_OF_400) + quartersInCentury / DAYS_OF_4 + isNextYear;
  if (year > LAST_YEAR) return false;

  const day = dayOfYear - (monthsPassed * 153 + 2) / 5 + 1;
  const date = digitsOf(year / 100, year % 100, monthsPassed + 3 - isNextYear * 12, day);
  const digits = i64x2(date, digitsOf(second / 3600, (second / 60) % 60, second % 60, 0));
  const start = borrowScratch(NAME_BYTES);
  writeName(start, 0, digits);
  writeName(start, NAME_BYTES - VECTOR_BYTES, digits);
  keepScratch(start + NAME_BYTES);
  setSpan(column, row, start, start + NAME_BYTES);
  return true;
}

/**
 * Names the bucket of each of `times`, which are doubles. The buckets all have one length, and one begins at `originMs`.
 * A NaN gets an empty name. Gives up, and returns false, at a bucket that `setTimeName` can't name.
 */
export function nameEvenBuckets(column: usize, times: usize, count: u32, bucketMs: f64, originMs: f64): bool {
  const empty = borrowScratch(0);
  let bound: f64 = NaN;
  let name: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const time = load<f64>(times + (row << 3));
    // Logs are nearly in time order, so a name mostly serves the next rows too. One branch tests both ends.
    if (u32(time >= bound) & u32(time < bound + bucketMs)) store<u64>(column + (row << 3), name);
    else if (isNaN(time)) setSpan(column, row, empty, empty);
    else {
      bound = floor((time - originMs) / bucketMs) * bucketMs + originMs;
      if (!setTimeName(column, row, bound)) return false;
      name = load<u64>(column + (row << 3));
    }
  }
  return true;
}
