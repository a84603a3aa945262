// Finds the key=value pairs and the JSON object in the running text of a log message.
import {
  AT_SIGN,
  COLON,
  COMMA,
  CR,
  DOT,
  EQUALS,
  findByte,
  findEither,
  isBlank,
  isDigit,
  isLetter,
  LF,
  MINUS,
  NO_BREAK_SPACE,
  OPEN_SQUARE,
  QUOTE,
  SEMICOLON,
  UNDERSCORE,
} from "./bytes";
import { sameBytes, setSpan, Span, SPACE, spanAt } from "./bytes";
import { readPair } from "./fields";
import { CLOSE_CURLY, closerOf, OPEN_CURLY, OPEN_ROUND } from "./log-marks";

/** A column of two rows, for the pair that `scanMessages` is at. */
const PAIR: usize = memory.data(2 * offsetof<Span>(), 8);

// @inline
function isInKey(byte: u32): bool {
  return isLetter(byte) || isDigit(byte) || byte == UNDERSCORE || byte == DOT || byte == MINUS || byte == AT_SIGN;
}

// @inline
function mayBeginField(at: usize, start: usize): bool {
  const byte = load<u8>(at - 1);
  if (at == start || isBlank(byte) || byte == COMMA || byte == SEMICOLON || byte == COLON) return true;
  return closerOf(byte) != 0 || (at >= start + 2 && load<u16>(at - 2) == NO_BREAK_SPACE);
}

// @inline
function opensObject(at: usize, end: usize): bool {
  return at + 1 < end && load<u8>(at) == OPEN_CURLY && (load<u8>(at, 1) == QUOTE || load<u8>(at, 1) <= SPACE);
}

// @inline
function findNoBreakSpace(at: usize, end: usize): usize {
  while ((at = findByte(at, end, u8(NO_BREAK_SPACE))) < end && load<u16>(at) != NO_BREAK_SPACE) at++;
  return at;
}

/** Drops a list's punctuation from the end of a bare value, as in `(a=1, b=2)`. A bracket that it opened stays. */
function trimValue(value: Span): void {
  for (; value.length > 0; value.length--) {
    const end = value.start + value.length;
    const last = load<u8>(end - 1);
    if (last == COMMA || last == SEMICOLON) continue;
    const opener = last == closerOf(OPEN_ROUND) ? OPEN_ROUND : last == CLOSE_CURLY ? OPEN_CURLY : OPEN_SQUARE;
    if (last != closerOf(opener) || findByte(value.start, end, opener) < end) break;
  }
}

/** Fields are looked for in a message's first line, or in all of it if it is one JSON object. */
export function endOfFields(start: usize, end: usize): usize {
  if (opensObject(start, end) && load<u8>(end - 1) == CLOSE_CURLY) return end;
  const stop = findByte(start, end, LF);
  return stop > start && load<u8>(stop - 1) == CR ? stop - 1 : stop;
}

/**
 * Finds the next pair from `start` on, and returns its end, or 0 if there is none. Its key goes to row 0 of the column
 * `pair`, and its value to row 1. What may be a JSON object, up to the last `}`, is a value with an empty key.
 */
export function findMessageField(start: usize, end: usize, pair: usize): usize {
  for (let at = start; (at = findEither(at, end, EQUALS, OPEN_CURLY)) < end; at++) {
    if (load<u8>(at) == OPEN_CURLY) {
      if (!opensObject(at, end) || !mayBeginField(at, start)) continue;
      let stop = end;
      while (stop > at && load<u8>(stop - 1) != CLOSE_CURLY) stop--;
      // An object that was cut off has no fields.
      if (stop == at) break;
      setSpan(pair, 0, at, at);
      setSpan(pair, 1, at, stop);
      return stop;
    }
    let key = at;
    while (key > start && isInKey(load<u8>(key - 1))) key--;
    if (key == at || !mayBeginField(key, start)) continue;
    const stop = readPair(key, end, pair);
    // After a quote that is not closed, there is no telling a pair from quoted text.
    if (stop == 0 || spanAt(pair, 1).start != at + 1) return stop;
    const valueEnd = findNoBreakSpace(at + 1, stop);
    setSpan(pair, 1, at + 1, valueEnd);
    trimValue(spanAt(pair, 1));
    return valueEnd;
  }
  return 0;
}

/**
 * `names` is a column of the wanted keys, and `columns` has the addresses of theirs, which must be cleared beforehand.
 * `objects` gets each message's JSON object.
 */
export function scanMessages(
  messages: usize,
  count: u32,
  names: usize,
  columns: usize,
  nameCount: u32,
  objects: usize,
): void {
  const key = spanAt(PAIR, 0);
  for (let row: u32 = 0; row < count; row++) {
    let at = spanAt(messages, row).start;
    const end = endOfFields(at, at + spanAt(messages, row).length);
    setSpan(objects, row, 0, 0);
    while (at < end && (at = findMessageField(at, end, PAIR)) != 0) {
      const value = load<u64>(PAIR, offsetof<Span>());
      if (key.length == 0) store<u64>(objects + (row << 3), value);
      for (let index: u32 = 0; index < nameCount; index++) {
        const name = spanAt(names, index);
        if (name.length == key.length && sameBytes(name.start, key.start, key.length))
          store<u64>(load<usize>(columns + (index << 2)) + (row << 3), value);
      }
    }
  }
}

/** Where a row lacks the field, it gets the cell of `other`. */
export function fillLacking(column: usize, other: usize, count: u32): void {
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const cell = load<u64>(column + offset);
    store<u64>(column + offset, select(cell, load<u64>(other + offset), u32(cell) != 0));
  }
}
