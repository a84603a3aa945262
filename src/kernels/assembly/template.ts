// Lines that follow a template of values and fixed text, as access logs and key-value lines do.
import {
  BACKSLASH,
  copy,
  findByte,
  findEither,
  isDigit,
  mask64,
  maskOfFirst,
  MINUS,
  sameBytes,
  setSpan,
  SPACE,
  spanAt,
} from "./bytes";
import { BAD, DROP, judge, RECORDS, UNWANTED } from "./rows";

/** The value is in quotes, so a backslash hides the byte after it. */
const QUOTED: u32 = 1;
/** The value is digits, or a dash. */
const DIGITS: u32 = 2;
/** A dash is a missing value. */
const DASH_IS_MISSING: u32 = 4;
/** The line may end within this value. */
const MAY_END: u32 = 8;
/** The value is empty: the step stands for the text that opens the line. */
const OPENING: u32 = 16;

const QUESTION_MARK: u8 = 63;

/** A value and the fixed text that ends it. With no such text, the value is the rest of the line. */
@unmanaged
class Step {
  column: usize;
  flags: u32;
  text: usize;
  textLength: u32;
}

function findText(at: usize, end: usize, step: Step): usize {
  const length = step.textLength;
  if (length == 0) return end;
  const first = load<u8>(step.text);
  while (at < end) {
    at = findEither(at, end, first, step.flags & QUOTED ? BACKSLASH : first);
    if (at + length > end) break;
    if (sameBytes(at, step.text, length)) return at;
    at += load<u8>(at) == first ? 1 : 2;
  }
  return end;
}

// @inline
function allDigits(at: usize, end: usize): bool {
  const length = u32(end - at);
  if (length - 1 < 8) {
    const digits = load<u64>(at) ^ 0x3030303030303030;
    return (((digits + 0x7676767676767676) | digits) & 0x8080808080808080) << (64 - 8 * length) == 0;
  }
  while (at < end && isDigit(load<u8>(at))) at++;
  return at == end && length != 0;
}

/** Rows go through the steps this many at a time, so that they stay in the nearest cache. */
const STRIDE: u32 = 128;
/** For each row of a stride, the span of what is left of it. Its start is 0 once the row has ended. */
const RESTS: usize = memory.data(STRIDE * 8, 16);

/** One step for many rows: their searches don't wait for each other, and the step's branches go the same way. */
function cutValues(step: Step, column: usize, firstRow: u32, count: u32): void {
  const length = step.textLength;
  const first = v128.load8_splat(step.text);
  const escape = step.flags & QUOTED ? i8x16.splat(BACKSLASH) : first;
  // The first hit is nearly always the text. A text that one word can't check gets a word that nothing matches.
  const isShort = length - 1 < 8;
  const mask = isShort ? load<u64>(maskOfFirst(length)) : 0;
  const text = isShort ? load<u64>(step.text) & mask : 1;
  for (let index: u32 = 0; index < count; index++) {
    const rest = load<u64>(RESTS + (index << 3));
    const at = usize(rest);
    const end = at + usize(rest >> 32);
    if (at == 0) continue;
    let stop = at - 16;
    let hits: i32;
    do {
      stop += 16;
      const bytes = v128.load(stop);
      hits = i8x16.bitmask(v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, escape)));
    } while (hits == 0 && stop < end);
    stop += ctz(hits);
    if (u32((load<u64>(stop) & mask) != text) | u32(stop + length > end)) stop = findText(at, end, step);
    setSpan(column, index, at, stop);
    if (stop != end) setSpan(RESTS, index, stop + length, end);
    else {
      setSpan(RESTS, index, 0, 0);
      if (!(step.flags & MAY_END)) judge(firstRow + index, BAD);
    }
  }
}

function checkValues(flags: u32, column: usize, firstRow: u32, count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const at = spanAt(column, index).start;
    const length = spanAt(column, index).length;
    const dash = u32(length == 1) & u32(load<u8>(at) == MINUS);
    const isSound = flags & OPENING ? length == 0 : !(flags & DIGITS) || (dash | u32(allDigits(at, at + length))) != 0;
    if (!isSound) if (at != 0) judge(firstRow + index, BAD);
    if (flags & DASH_IS_MISSING) spanAt(column, index).length = length - dash;
  }
}

/** The wanted columns must be cleared beforehand. */
export function scanTemplate(count: u32, steps: usize, stepCount: u32, dropsBlank: bool): void {
  const stepsEnd = steps + stepCount * offsetof<Step>();
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const stride = min(STRIDE, count - first);
    copy(RESTS, RECORDS + (first << 3), stride << 3);
    for (let address = steps; address < stepsEnd; address += offsetof<Step>()) {
      const step = changetype<Step>(address);
      const column = step.column + (first << 3);
      const isChecked = (step.flags & (DIGITS | DASH_IS_MISSING | OPENING)) != 0;
      if (isChecked && step.column == UNWANTED) memory.fill(column, 0, stride << 3);
      cutValues(step, column, first, stride);
      if (isChecked) checkValues(step.flags, column, first, stride);
    }
  }
  for (let row: u32 = 0; row < count; row++) if (spanAt(RECORDS, row).length == 0 && dropsBlank) judge(row, DROP);
}

/** One bit for each `byte` in a text of up to 64 bytes. */
// @inline
function placesOf(byte: v128, at: usize, length: u32): u64 {
  const a = i8x16.eq(v128.load(at), byte);
  const b = i8x16.eq(v128.load(at, 16), byte);
  return mask64(a, b, i8x16.eq(v128.load(at, 32), byte), i8x16.eq(v128.load(at, 48), byte)) & ((u64(1) << length) - 1);
}

/** Cuts requests of exactly three words. Any other leaves the three fields empty. */
export function splitRequests(count: u32, requests: usize, methods: usize, urls: usize, protocols: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(requests, row).start;
    const end = start + spanAt(requests, row).length;
    let first: usize;
    let second: usize;
    let hasThird: bool;
    if (end - start < 64) {
      const spaces = placesOf(i8x16.splat(SPACE), start, u32(end - start));
      const later = spaces & (spaces - 1);
      first = start + usize(ctz(spaces));
      second = start + usize(ctz(later));
      hasThird = (later & (later - 1)) != 0;
    } else {
      first = findByte(start, end, SPACE);
      second = findByte(first + 1, end, SPACE);
      hasThird = findByte(second + 1, end, SPACE) != end;
    }
    if (u32(first == start) | u32(second == first + 1) | u32(second + 1 >= end) | u32(hasThird)) {
      setSpan(methods, row, start, start);
      setSpan(urls, row, start, start);
      setSpan(protocols, row, start, start);
      continue;
    }
    setSpan(methods, row, start, first);
    setSpan(urls, row, first + 1, second);
    setSpan(protocols, row, second + 1, end);
  }
}

export function splitUrls(count: u32, urls: usize, paths: usize, queries: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(urls, row).start;
    const end = start + spanAt(urls, row).length;
    const mark = findByte(start, end, QUESTION_MARK);
    setSpan(paths, row, start, mark);
    setSpan(queries, row, min(end, mark + 1), end);
  }
}
