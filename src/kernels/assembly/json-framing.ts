// Finds the records of the format json: the elements of an array, or documents one after another.
//
// A record's end is found by counting brackets outside strings, and `json.ts` validates it afterwards. Only the text
// between the records is checked here.
import { mask64 } from "./bits";
import {
  BACKSLASH,
  COLON,
  COMMA,
  CR,
  findEither,
  LF,
  LOWER_CASE_BIT,
  QUOTE,
  setSpan,
  SPACE,
  spanAt,
  WINDOW_BYTES,
} from "./bytes";
import { skipSpaceUpTo } from "./json-parser";
import { CLOSE_ARRAY, CLOSE_OBJECT, isOpener, OPEN_ARRAY, OPEN_OBJECT } from "./json-tokens";
import { outcome } from "./outcome";
import { recordEnd, RECORDS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

/** Faults after which there is no telling where the next record begins. */
export const CUT_OFF: u32 = 1;
export const OPEN_STRING: u32 = 2;
export const NO_VALUE: u32 = 3;
export const NO_COMMA: u32 = 4;
export const AFTER_ARRAY: u32 = 5;

/** Each function below returns 0 if it has met a fault, or if it needs bytes that have not been read yet. */
function fault(kind: u32, at: usize): usize {
  outcome.jsonFault = kind;
  outcome.jsonFaultAt = at;
  return 0;
}

// @inline
export function brackets(bytes: v128): v128 {
  const lower = v128.or(bytes, i8x16.splat(LOWER_CASE_BIT));
  return v128.or(i8x16.eq(lower, i8x16.splat(OPEN_OBJECT)), i8x16.eq(lower, i8x16.splat(CLOSE_OBJECT)));
}

// @inline
function breaksAndEscapes(bytes: v128): v128 {
  return v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
}

/** Sets each bit that has an odd number of set bits at or below it. */
// @inline
export function runningParity(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

function endOfContainer(at: usize, end: usize): usize {
  const quote = i8x16.splat(QUOTE);
  let depth = 0;
  let inString: u64 = 0;
  for (let window = at; window < end; window += WINDOW_BYTES) {
    const a = v128.load(window);
    const b = v128.load(window, 16);
    const c = v128.load(window, 32);
    const d = v128.load(window, 48);
    const quotes = mask64(i8x16.eq(a, quote), i8x16.eq(b, quote), i8x16.eq(c, quote), i8x16.eq(d, quote));
    const outer = mask64(brackets(a), brackets(b), brackets(c), brackets(d));
    const inner = mask64(breaksAndEscapes(a), breaksAndEscapes(b), breaksAndEscapes(c), breaksAndEscapes(d));
    inString = runningParity(quotes) ^ u64(i64(inString) >> 63);
    let skipped: u32 = 0;
    for (let hits = (outer & ~inString) | (inner & inString); hits != 0;) {
      const place = ctz(hits);
      const hit = window + usize(place);
      if (hit >= end) return 0;
      const byte = load<u8>(hit);
      hits &= hits - 1;
      if (byte == LF) return fault(OPEN_STRING, hit);
      if (byte != BACKSLASH) {
        depth += i32(isOpener(byte)) * 2 - 1;
        if (depth == 0) return hit + 1;
      } else if (place == WINDOW_BYTES - 1) skipped = 1;
      else {
        // The escaped byte counts for nothing, so a quote's effect on all later bytes is undone.
        const escaped = u64(2) << place;
        if (quotes & escaped) inString ^= -escaped;
        hits = ((outer & ~inString) | (inner & inString)) & -(escaped << 1);
      }
    }
    window += skipped;
  }
  return 0;
}

function endOfString(at: usize, end: usize): usize {
  for (at++; at < end; at += 2) {
    const from = at;
    at = findEither(at, end, QUOTE, BACKSLASH);
    const lineEnd = findEither(from, at, LF, LF);
    if (lineEnd < at) return fault(OPEN_STRING, lineEnd);
    if (at < end && load<u8>(at) == QUOTE) return at + 1;
  }
  return 0;
}

// @inline
function endsBareValue(byte: u8): bool {
  return byte <= SPACE || byte == COMMA || byte == QUOTE || isOpener(byte) || (byte | LOWER_CASE_BIT) == CLOSE_OBJECT;
}

/** `at` is before `end`. `atEnd` says that no bytes follow `end`. */
export function endOfValue(at: usize, end: usize, atEnd: bool): usize {
  const first = load<u8>(at);
  if (isOpener(first)) return endOfContainer(at, end);
  if (first == QUOTE) return endOfString(at, end);
  if (endsBareValue(first)) return fault(NO_VALUE, at);
  while (at < end && !endsBareValue(load<u8>(at))) at++;
  return at < end || atEnd ? at : 0;
}

/** `at` is outside any array. Returns where the next array's first element begins, or `end` if the input has none. */
function nextArray(at: usize, end: usize, atEnd: bool): usize {
  for (at = skipSpaceUpTo(at, end); at < end; at = skipSpaceUpTo(at + 1, end)) {
    if (load<u8>(at) != OPEN_ARRAY) return fault(AFTER_ARRAY, at);
    at = skipSpaceUpTo(at + 1, end);
    if (at == end) return 0;
    if (load<u8>(at) != CLOSE_ARRAY) return at;
  }
  return atEnd ? end : 0;
}

/** Where the element after the one that ends at `at` begins. */
function nextElement(at: usize, end: usize, atEnd: bool): usize {
  at = skipSpaceUpTo(at, end);
  if (at == end) return 0;
  if (load<u8>(at) == CLOSE_ARRAY) return nextArray(at + 1, end, atEnd);
  if (load<u8>(at) != COMMA) return fault(NO_COMMA, at);
  at = skipSpaceUpTo(at + 1, end);
  return at < end ? at : 0;
}

/** For the top of an input that begins with an array: where its first element begins, or 0. See `Outcome` too. */
export function firstJsonElement(start: usize, end: usize, atEnd: bool): usize {
  outcome.jsonFault = 0;
  return nextArray(start, end, atEnd);
}

/**
 * Writes the spans of up to `most` records to RECORDS. An element is whole only once the next has begun, so in an
 * array `start` is always an element's start. See `Outcome` too.
 */
export function frameJson(start: usize, end: usize, atEnd: bool, inArray: bool, most: u32): u32 {
  outcome.jsonFault = 0;
  let count: u32 = 0;
  for (let at = skipSpaceUpTo(start, end); count < most && at < end;) {
    const stop = endOfValue(at, end, atEnd);
    const next: usize = stop == 0 ? 0 : inArray ? nextElement(stop, end, atEnd) : skipSpaceUpTo(stop, end);
    if (next == 0) {
      if (atEnd && outcome.jsonFault == 0) fault(CUT_OFF, at);
      break;
    }
    setSpan(RECORDS, count++, at, stop);
    // The last space that has been read may be half a line break.
    start = next < end || atEnd ? next : stop;
    at = next;
  }
  outcome.framedEnd = start;
  return count;
}

/** Copies a JSON text without the space between its tokens. One space stays between two words, which are no JSON. */
function compact(to: usize, at: usize, end: usize): usize {
  for (let inString = false; at < end; at++) {
    const byte = load<u8>(at);
    if (!inString && byte <= SPACE) {
      const next = skipSpaceUpTo(at, end);
      if (next > at) {
        if (!endsBareValue(load<u8>(at - 1)) && !endsBareValue(load<u8>(next)) && load<u8>(at - 1) != COLON) {
          store<u8>(to++, SPACE);
        }
        at = next - 1;
        continue;
      }
    }
    store<u8>(to++, byte);
    if (byte == QUOTE) inString = !inString;
    else if (byte == BACKSLASH && inString) store<u8>(to++, load<u8>(++at));
  }
  return to;
}

/** Puts each indented array or object of a column on one line. Cells that were strings in their record stay. */
export function compactJson(column: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const end = start + spanAt(column, row).length;
    if (!isOpener(load<u8>(start)) || start < spanAt(RECORDS, row).start || end > recordEnd(row)) continue;
    if (findEither(start, end, LF, CR) == end) continue;
    const text = borrowScratch(u32(end - start));
    const textEnd = compact(text, start, end);
    keepScratch(textEnd);
    setSpan(column, row, text, textEnd);
  }
}
