// The text of one time, and the small pieces that all its spellings are made of. A function named `take…` moves past
// what it reads. One that finds no number gives NONE, which every later range check refuses.
import { isBlank, isLetter, lesser, LOWER_CASE_BIT, NARROW_SPACE, nonDigits, THREE_BYTES, ZERO } from "./bytes";
import { tenTo } from "./number";

export const NONE = -1;
const NANOSECOND_DIGITS: u32 = 9;
const SHORT_NAME_LETTERS: u32 = 3;

export let at: usize = 0;
export let end: usize = 0;

// @inline
export function openText(start: usize, stop: usize): void {
  at = start;
  end = stop;
}

// @inline
export function moveTo(place: usize): void {
  at = place;
}

/** The next byte, or 0 at the end. */
// @inline
export function peek(): u32 {
  return at < end ? load<u8>(at) : 0;
}

// @inline
export function take(byte: u8): bool {
  if (at == end || load<u8>(at) != byte) return false;
  at++;
  return true;
}

/** Takes a letter that is given in lower case and written in any. */
// @inline
export function takeLetter(letter: u8): bool {
  if ((peek() | LOWER_CASE_BIT) != letter) return false;
  at++;
  return true;
}

/** Takes a word that is given in lower case and written in any. */
export function takeWord(word: string): bool {
  if (at + word.length > end) return false;
  for (let index = 0; index < word.length; index++) {
    const byte = u32(load<u8>(at + index));
    if ((isLetter(byte) ? byte | LOWER_CASE_BIT : byte) != letterOf(word, index)) return false;
  }
  at += word.length;
  return true;
}

// @inline
function letterOf(word: string, index: i32): u32 {
  return load<u16>(changetype<usize>(word) + (index << 1));
}

/** Returns whether there were any. */
export function takeBlanks(): bool {
  const start = at;
  while (isBlank(peek())) at++;
  // Java and browsers put this space before AM and PM.
  if (at + 3 <= end && (load<u32>(at) & THREE_BYTES) == NARROW_SPACE) at += 3;
  return at > start;
}

// @inline
export function digitsAhead(): u32 {
  let stop = at;
  let others = nonDigits(load<u64>(stop));
  for (; others == 0 && stop + 8 < end; others = nonDigits(load<u64>(stop))) stop += 8;
  return lesser(u32(stop - at) + (u32(ctz(others)) >> 3), u32(end - at));
}

// @inline
export function lettersAhead(): u32 {
  let stop = at;
  while (stop < end && isLetter(load<u8>(stop))) stop++;
  return u32(stop - at);
}

/** A number of `least` to `most` digits. */
// @inline
export function takeNumber(least: u32, most: u32): i32 {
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
  return stop - start < least ? NONE : value;
}

/** The number that two bytes spell, which are known to be digits. */
// @inline
export function twoDigitsAt(place: usize): i32 {
  return (i32(load<u8>(place)) - ZERO) * 10 + load<u8>(place, 1) - ZERO;
}

/** The digits after a second's point, as nanoseconds. Those after the ninth are dropped. */
// @inline
export function takeFraction(): i32 {
  const start = at;
  const digits = takeNumber(1, NANOSECOND_DIGITS);
  const places = u32(at - start);
  if (places == NANOSECOND_DIGITS) at += digitsAhead();
  return digits == NONE ? NONE : digits * i32(tenTo(NANOSECOND_DIGITS - places));
}

/** Each name of a list is padded to this many characters. */
const NAME_WIDTH = 10;
const MONTHS =
  "january   february  march     april     may       june      july      august    september october   november  december  ";
const WEEKDAYS = "sunday    monday    tuesday   wednesday thursday  friday    saturday  ";
/** Three characters of a string, which has 16 bits for each. */
const THREE_CHARACTERS: u64 = 0xffff_ffff_ffff;

/** The place in the list of the name that begins with the three bytes at `text`. */
// @inline
function findName(names: string, text: usize): i32 {
  const front = i64x2.extract_lane(v128.or(v128.load8x8_u(text), i16x8.splat(LOWER_CASE_BIT)), 0);
  for (let place = 0; place * NAME_WIDTH < names.length; place++)
    if (((load<u64>(changetype<usize>(names) + place * NAME_WIDTH * 2) ^ front) & THREE_CHARACTERS) == 0) return place;
  return NONE;
}

/** The place in the list of the name that the next letters begin: three of them or more, as in `Sep` and `Sept`. */
function takeName(names: string): i32 {
  const letters = lettersAhead();
  const place = letters < SHORT_NAME_LETTERS ? NONE : findName(names, at);
  if (place == NONE) return NONE;
  for (let same = SHORT_NAME_LETTERS; same < letters; same++)
    if ((load<u8>(at + same) | LOWER_CASE_BIT) != letterOf(names, place * NAME_WIDTH + same)) return NONE;
  at += letters;
  return place;
}

/** The month whose name begins with the three bytes at `text`. January is 1. */
// @inline
export function monthAt(text: usize): i32 {
  const place = findName(MONTHS, text);
  return place == NONE ? NONE : place + 1;
}

export function takeMonthName(): i32 {
  const place = takeName(MONTHS);
  return place == NONE ? NONE : place + 1;
}

/** Sunday is 0. */
export function takeWeekday(): i32 {
  return takeName(WEEKDAYS);
}
