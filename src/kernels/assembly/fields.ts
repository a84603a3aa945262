// The simple ways to cut a line into fields: at blanks, and into logfmt's key=value pairs.
import { BACKSLASH, findEither, isBlank, QUOTE, sameBytes, setSpan, SPACE, Span, spanAt, TAB } from "./bytes";
import { unescapeCell } from "./escapes";
import { BAD, DROP, judge, recordEnd, RECORDS } from "./rows";

const EQUALS: u8 = 61;

// @inline
function skipBlanks(at: usize, end: usize): usize {
  while (at < end && isBlank(load<u8>(at))) at++;
  return at;
}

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

/**
 * Reads the pair at or after `at`, and returns its end: 0 for an open quote. The key goes to row 0 of the column
 * `pair`, and the value to row 1. A bare key has an empty value.
 */
export function readPair(at: usize, end: usize, pair: usize): usize {
  const key = skipBlanks(at, end);
  at = key;
  while (at < end && load<u8>(at) != EQUALS && !isBlank(load<u8>(at))) at++;
  setSpan(pair, 0, key, at);
  setSpan(pair, 1, at, at);
  if (at == end || load<u8>(at) != EQUALS) return at;
  const value = at + 1;
  if (value == end || load<u8>(value) != QUOTE) {
    at = findEither(value, end, SPACE, TAB);
    setSpan(pair, 1, value, at);
    return at;
  }
  at = findEither(value + 1, end, QUOTE, BACKSLASH);
  while (at < end && load<u8>(at) == BACKSLASH) at = findEither(at + 2, end, QUOTE, BACKSLASH);
  if (at == end) return 0;
  setSpan(pair, 1, value + 1, at);
  unescapeCell(pair, 1, QUOTE);
  return at + 1;
}

/** `names` is a column of the wanted keys, `columns` their addresses. A line without any `=` is bad. */
export function scanLogfmt(count: u32, names: usize, columns: usize, nameCount: u32): void {
  const key = spanAt(PAIR, 0);
  for (let row: u32 = 0; row < count; row++) {
    const end = recordEnd(row);
    let at = skipBlanks(spanAt(RECORDS, row).start, end);
    let assigned = false;
    if (at == end) {
      judge(row, DROP);
      continue;
    }
    while (at != 0 && at < end) {
      at = readPair(at, end, PAIR);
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
