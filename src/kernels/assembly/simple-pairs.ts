// The pairs of a message that can be read out of turn: those that have blanks on both sides, and nothing to unescape or
// trim, as in `user=ann msg="signed in"`. They give what `findMessageField` would. `start` and `end` are the message's.
import { APOSTROPHE, BACKSLASH, CR, EQUALS, isBlank, LF, NO_BREAK_SPACE, QUOTE, setSpan, SPACE, TAB } from "./bytes";
import { findMark, NO_MARK } from "./log-marks";
import { isInKey, startOfKey } from "./message-fields";

const QUOTES = memory.data<u8>([NO_MARK, 0, QUOTE, 0, 0, 0, 0, APOSTROPHE, 0, 0, 0, 0, 0, 0, 0, 0], 16);
const QUOTED_STOPS = memory.data<u8>([NO_MARK, 0, QUOTE, 0, 0, 0, 0, 0, 0, 0, LF, 0, BACKSLASH, 0, 0, 0], 16);
const BARE_STOPS = memory.data<u8>([SPACE, 0, u8(NO_BREAK_SPACE), 0, 0, 0, 0, 0, 0, TAB, LF, 0, 0, CR, 0, 0], 16);

const NOT_SIMPLE: usize = 0;

// @inline
export function findAnyQuote(at: usize, end: usize): usize {
  return findMark(at, end, QUOTES);
}

// @inline
export function opensWord(start: usize, at: usize): bool {
  return at == start || isBlank(load<u8>(at - 1));
}

// @inline
function endsWord(at: usize, end: usize): bool {
  return at == end || isBlank(load<u8>(at));
}

/** The place after the closing quote, or NOT_SIMPLE. */
// @inline
function endOfQuoted(opening: usize, end: usize): usize {
  const stop = findMark(opening + 1, end, QUOTED_STOPS);
  return load<u8>(opening) == QUOTE && stop < end && load<u8>(stop) == QUOTE && endsWord(stop + 1, end)
    ? stop + 1
    : NOT_SIMPLE;
}

/**
 * Moves from `at`, which is outside quotes, to `goal`. It ends beyond `goal` if that is inside a simple pair's quotes,
 * and short of it if any other quote is on the way.
 */
// @inline
export function passSimpleQuotes(start: usize, at: usize, goal: usize, end: usize): usize {
  while (at < goal && (at = findAnyQuote(at, goal)) < goal) {
    const key = startOfKey(start, at - 1);
    if (load<u8>(at - 1) != EQUALS || key == at - 1 || !opensWord(start, key)) return NOT_SIMPLE;
    if ((at = endOfQuoted(at, end)) == NOT_SIMPLE) break;
  }
  return at;
}

/** Stores the value of a pair that opens a word outside quotes, if the pair is simple. Returns whether it is. */
// @inline
export function takeSimplePair(column: usize, row: u32, value: usize, end: usize): bool {
  if (load<u8>(value) == QUOTE || load<u8>(value) == APOSTROPHE) {
    const stop = endOfQuoted(value, end);
    if (stop != NOT_SIMPLE) setSpan(column, row, value + 1, stop - 1);
    return stop != NOT_SIMPLE;
  }
  const stop = findMark(value, end, BARE_STOPS);
  // What a key may end in is never trimmed.
  if (!endsWord(stop, end) || !isInKey(load<u8>(stop - 1))) return false;
  setSpan(column, row, value, stop);
  return true;
}
