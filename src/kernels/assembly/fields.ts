// The simple ways to cut a line into fields: at blanks, and into logfmt's key=value pairs.
import {
  APOSTROPHE,
  BACKSLASH,
  EQUALS,
  findByte,
  findEither,
  isBlank,
  isDigit,
  isLetter,
  NO_BREAK_SPACE,
  QUOTE,
  sameBytes,
  setSpan,
  skipBlanks,
  SPACE,
  Span,
  spanAt,
  TAB,
} from "./bytes";
import { unescapeCell } from "./escapes";
import { BAD, DROP, judge, recordEnd, RECORDS } from "./rows";

/** The verdict for a line whose pairs are parted by no-break spaces. */
export const NO_BREAK_GAP: u8 = BAD + 1;

/** `columns` has the address of a column for each of the first `wordCount` words. */
export function scanWords(count: u32, columns: usize, wordCount: u32, dropsBlank: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    const end = recordEnd(row);
    let at = skipBlanks(spanAt(RECORDS, row).start, end);
    if (at == end && dropsBlank) judge(row, DROP);
    for (let index: u32 = 0; index < wordCount && at < end; index++) {
      const stop = findEither(at, end, SPACE, TAB);
      setSpan(load<usize>(columns + (index << 2)), row, at, stop);
      at = skipBlanks(stop, end);
    }
  }
}

/** A column of two rows, for the pair that `scanLogfmt` is at. */
const PAIR: usize = memory.data(2 * offsetof<Span>(), 8);

/** The first `quote` from `at` on that no backslash hides, or `end`. */
// @inline
function findQuote(at: usize, end: usize, quote: u8): usize {
  at = findEither(at, end, quote, BACKSLASH);
  while (at < end && load<u8>(at) == BACKSLASH) at = findEither(at + 2, end, quote, BACKSLASH);
  return at;
}

/**
 * The single quote that closes the one at `opening`, or `end` if that was an apostrophe, as in `'90s`. It must end a
 * word, and come before another pair opens one.
 */
function findClosingApostrophe(opening: usize, end: usize): usize {
  for (let at = findQuote(opening + 1, end, APOSTROPHE); at < end; at = findQuote(at + 1, end, APOSTROPHE)) {
    if (at + 1 == end || isBlank(load<u8>(at + 1))) return at;
    if (load<u8>(at - 1) == EQUALS) break;
  }
  return end;
}

// @inline
function isAlphanumeric(byte: u32): bool {
  return isDigit(byte) || isLetter(byte);
}

/**
 * Reads the pair at or after `at`, and returns its end: 0 for a double quote that is not closed. The key goes to
 * row 0 of the column `pair`, and the value to row 1. A bare key has an empty value.
 */
export function readPair(at: usize, end: usize, pair: usize): usize {
  const key = skipBlanks(at, end);
  at = key;
  while (at < end && load<u8>(at) != EQUALS && !isBlank(load<u8>(at))) at++;
  setSpan(pair, 0, key, at);
  setSpan(pair, 1, at, at);
  if (at == end || load<u8>(at) != EQUALS) return at;
  const value = at + 1;
  const quote = value < end ? load<u8>(value) : 0;
  if (quote == QUOTE) {
    at = findQuote(value + 1, end, QUOTE);
    // A quote that a word clings to opens a quotation inside the value, which the writer did not escape.
    if (at == end || (at + 1 < end && isAlphanumeric(load<u8>(at + 1)))) return 0;
  } else if (quote != APOSTROPHE || (at = findClosingApostrophe(value, end)) == end) {
    at = findEither(value, end, SPACE, TAB);
    setSpan(pair, 1, value, at);
    return at;
  }
  setSpan(pair, 1, value + 1, at);
  unescapeCell(pair, 1, quote);
  return at + 1;
}

/** Whether a no-break space stands where a space would open the next pair, as in text copied from a web page. */
function hasNoBreakGap(at: usize, end: usize): bool {
  for (; at + 1 < end && load<u8>(at) != QUOTE && load<u8>(at) != APOSTROPHE; at++)
    if (load<u16>(at) == NO_BREAK_SPACE) return findByte(at, end, EQUALS) < end;
  return false;
}

/** `names` is a column of the wanted keys, `columns` their addresses. A line without any `=` is bad. */
export function scanLogfmt(count: u32, names: usize, columns: usize, nameCount: u32, areAscii: bool): void {
  const key = spanAt(PAIR, 0);
  for (let row: u32 = 0; row < count; row++) {
    const end = recordEnd(row);
    let at = skipBlanks(spanAt(RECORDS, row).start, end);
    let assigned = false;
    if (at == end) {
      judge(row, DROP);
      continue;
    }
    const isSuspect = !areAscii && findByte(at, end, u8(NO_BREAK_SPACE)) < end;
    while (at != 0 && at < end) {
      at = readPair(at, end, PAIR);
      if (isSuspect && hasNoBreakGap(key.start, at)) judge(row, NO_BREAK_GAP);
      if (at > key.start + key.length) assigned = true;
      for (let index: u32 = 0; index < nameCount; index++) {
        const name = spanAt(names, index);
        if (name.length != key.length || !sameBytes(name.start, key.start, key.length)) continue;
        store<u64>(load<usize>(columns + (index << 2)) + (row << 3), load<u64>(PAIR, offsetof<Span>()));
      }
    }
    if (at == 0 || !assigned) judge(row, BAD);
  }
}
