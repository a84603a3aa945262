// Finds the key=value pairs and the JSON object in the running text of a log message.
import {
  APOSTROPHE,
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
  TAB,
  UNDERSCORE,
} from "./bytes";
import { setSpan, Span, SPACE, spanAt } from "./bytes";
import { readPair } from "./fields";
import { CLOSE_CURLY, closerOf, findMark, OPEN_CURLY, OPEN_ROUND } from "./log-marks";

// @inline
export function isInKey(byte: u32): bool {
  return isLetter(byte) || isDigit(byte) || byte == UNDERSCORE || byte == DOT || byte == MINUS || byte == AT_SIGN;
}

// @inline
export function startOfKey(start: usize, end: usize): usize {
  while (end > start && isInKey(load<u8>(end - 1))) end--;
  return end;
}

/** Whether a pair can have this key. */
export function isKey(start: usize, length: u32): bool {
  return length > 0 && startOfKey(start, start + length) == start;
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

const BARE_VALUE_ENDS = memory.data<u8>([SPACE, 0, u8(NO_BREAK_SPACE), 0, 0, 0, 0, 0, 0, TAB, 0, 0, 0, 0, 0, 0], 16);

/** A value without quotes ends at a blank or a no-break space. */
// @inline
function endOfBareValue(at: usize, end: usize): usize {
  while ((at = findMark(at, end, BARE_VALUE_ENDS)) < end && !isBlank(load<u8>(at)) && load<u16>(at) != NO_BREAK_SPACE)
    at++;
  return at;
}

/** Drops a list's punctuation from the end of a bare value, as in `(a=1, b=2)`. A bracket that it opened stays. */
// @inline
function trimValue(value: Span): void {
  for (; value.length > 0; value.length--) {
    const end = value.start + value.length;
    const last = load<u8>(end - 1);
    if (last == COMMA || last == SEMICOLON) continue;
    const opener = last == closerOf(OPEN_ROUND) ? OPEN_ROUND : last == CLOSE_CURLY ? OPEN_CURLY : OPEN_SQUARE;
    if (last != closerOf(opener) || findByte(value.start, end, opener) < end) break;
  }
}

// @inline
export function isOneObject(start: usize, end: usize): bool {
  return opensObject(start, end) && load<u8>(end - 1) == CLOSE_CURLY;
}

// @inline
export function withoutReturn(start: usize, end: usize): usize {
  return end > start && load<u8>(end - 1) == CR ? end - 1 : end;
}

/** Fields are looked for in a message's first line, or in all of it if it is one JSON object. */
export function endOfFields(start: usize, end: usize): usize {
  return isOneObject(start, end) ? end : withoutReturn(start, findByte(start, end, LF));
}

/**
 * Finds the next pair from `start` on, and returns its end, or 0 if there is none. Its key goes to row 0 of the column
 * `pair`, and its value to row 1. What may be a JSON object, up to the last `}`, is a value with an empty key.
 */
// @inline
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
    const key = startOfKey(start, at);
    if (key == at || !mayBeginField(key, start)) continue;
    if (load<u8>(at, 1) == QUOTE || load<u8>(at, 1) == APOSTROPHE) {
      const stop = readPair(at, end, pair);
      setSpan(pair, 0, key, at);
      // After a quote that is not closed, there is no telling a pair from quoted text.
      if (stop == 0 || spanAt(pair, 1).start != at + 1) return stop;
    }
    const valueEnd = endOfBareValue(at + 1, end);
    setSpan(pair, 0, key, at);
    setSpan(pair, 1, at + 1, valueEnd);
    trimValue(spanAt(pair, 1));
    return valueEnd;
  }
  return 0;
}
