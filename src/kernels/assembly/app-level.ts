// Finds the level in the head of a log line. Before it may stand process numbers, groups in brackets and loggers'
// names. The search ends at the first word of running text, so a level is never taken from the middle of a message.
import {
  CLOSE_SQUARE,
  COLON,
  CR,
  DOT,
  EQUALS,
  isBlank,
  isDigit,
  isLetter,
  LF,
  MINUS,
  OPEN_SQUARE,
  QUOTE,
  skipBlanks,
  SLASH,
  SPACE,
  TAB,
} from "./bytes";
import { BAR, byteAt, closerOf, findMark, OPEN_CURLY, skipSeparators } from "./log-marks";
import { findWord, isUpperCase, lettersAt, LEVEL_SIGN, LEVEL_WORD, LogWord, RARE_LEVEL_WORD } from "./log-words";

export const NO_LEVEL: usize = 0;
/** The level is among the first so many parts after the stamp. */
const MOST_PARTS: u32 = 6;
/** Android's letter follows the numbers of the process and the thread. */
const NUMBERS_BEFORE_SIGN: u32 = 2;
const LONGEST_WORD: u32 = 16;
const FIRST_NON_ASCII: u32 = 0x80;
const PART_ENDS = memory.data<u8>([SPACE, 0, 0, 0, 0, 0, 0, 0, 0, TAB, LF, 0, BAR, CR, 0, 0], 16);

/** The level that the last successful search found. */
export let level = changetype<LogWord>(0);

/** Returns `after`, to be passed on as the search's result. */
// @inline
export function found(word: LogWord, after: usize): usize {
  level = word;
  return after;
}

/** Whether a column ends here, as the parts of a head do and the words of a sentence don't. */
function endsColumn(at: usize, end: usize): bool {
  const next = byteAt(at, end);
  if (next != SPACE) return next == TAB || next == BAR;
  const second = byteAt(at + 1, end);
  return second == SPACE || second == BAR || (second == MINUS && byteAt(at + 2, end) == SPACE);
}

/** The start of the letters that end at `stop`, if one of the two marks stands before them. Otherwise `stop`. */
function markedWordBefore(start: usize, stop: usize, mark: u8, otherMark: u8): usize {
  let at = stop;
  while (at > start && stop - at < LONGEST_WORD && isLetter(load<u8>(at - 1))) at--;
  return at > start && (load<u8>(at - 1) == mark || load<u8>(at - 1) == otherMark) ? at : stop;
}

/** Where the bracket at `at` closes, or `end` if it does not on this line. */
function findCloser(at: usize, end: usize, closer: u32): usize {
  const opener = load<u8>(at);
  for (let depth = 0; byteAt(at, end) != LF; at++) {
    const byte = load<u8>(at);
    depth += i32(byte == opener) - i32(byte == closer);
    if (depth == 0) return at;
  }
  return end;
}

/** `[error]`, `[INFO ]`, MySQL's `[Note]`, or Apache's `[core:error]` and `[core:trace3]`. */
function isLevelInBrackets(words: usize, start: usize, stop: usize): bool {
  start = skipBlanks(start, stop);
  const length = lettersAt(start, stop);
  if (skipBlanks(start + length, stop) == stop) {
    level = findWord(words, start, length);
    return level.kind == LEVEL_WORD || (level.kind == RARE_LEVEL_WORD && isUpperCase(start, 1));
  }
  stop -= u32(isDigit(load<u8>(stop - 1)));
  const word = markedWordBefore(start, stop, COLON, COLON);
  level = findWord(words, word, u32(stop - word));
  return level.kind == LEVEL_WORD;
}

/** Monolog's `app.ERROR:`, or a level after a prefix of Postgres that has no blanks. */
// @inline
function endsWithLevel(words: usize, start: usize, stop: usize): bool {
  if (load<u8>(--stop) != COLON) return false;
  const word = markedWordBefore(start, stop, DOT, COLON);
  level = findWord(words, word, u32(stop - word));
  return (level.kind == LEVEL_WORD || level.kind == RARE_LEVEL_WORD) && isUpperCase(word, u32(stop - word));
}

/** `followsWord`: a plain word came before, which may have been a logger's name or the start of the message. */
// @inline
function standsAsLevel(at: usize, length: u32, end: usize, followsWord: bool): bool {
  const next = byteAt(at + length, end);
  if (!isUpperCase(at, length)) return endsColumn(at + length, end) || (next == COLON && !followsWord);
  if (next == COLON) return true;
  if (followsWord) return endsColumn(at + length, end);
  return next <= SPACE || next == BAR || next == OPEN_SQUARE || next == CLOSE_SQUARE || next == SLASH;
}

/** Whether the next part is a level beyond doubt, as in ` - ERROR - ` and ` ERROR:`. A word before it is then a name. */
function isBeforeLevel(words: usize, at: usize, end: usize, needsColumn: bool): bool {
  at = skipSeparators(at, end);
  const length = lettersAt(at, end);
  if (findWord(words, at, length).kind != LEVEL_WORD || !isUpperCase(at, length)) return false;
  return needsColumn ? endsColumn(at + length, end) : byteAt(at + length, end) == COLON;
}

/**
 * Finds a level that could as well be running text: `info` or `W` as the first word, or `INFO` after one name such as
 * `root`. It is for inputs that are known to have their levels there. The result is as from `findLevel`.
 */
export function findBareLevel(words: usize, at: usize, end: usize): usize {
  let isFirstWord = true;
  for (let part: u32 = 0, plainWords = 0; part < MOST_PARTS && plainWords <= 1; part++) {
    at = skipSeparators(at, end);
    const length = lettersAt(at, end);
    const word = findWord(words, at, length);
    const next = byteAt(at + length, end);
    const isUpper = isUpperCase(at, length);
    if (isBlank(next) || next == SLASH) {
      if (word.kind == LEVEL_WORD && (isUpper || isFirstWord)) return found(word, at + length + u32(next == SLASH));
      // MongoDB follows its letter with a component in capitals, or with a dash.
      const second = skipBlanks(at + length, end);
      const isBeforeCapitals = isUpperCase(second, lettersAt(second, end));
      if (word.kind == LEVEL_SIGN && isUpper && isFirstWord && isBeforeCapitals) return found(word, at + length);
    }
    const closer = closerOf(byteAt(at, end));
    if (closer != 0) at = findCloser(at, end, closer);
    else if (length > 0) isFirstWord = false;
    plainWords += i32(length > 0 && (isBlank(next) || next == COLON));
    while (byteAt(at, end) > SPACE) at++;
  }
  return NO_LEVEL;
}

/** Sets `level` and returns where it ends, or NO_LEVEL. */
export function findLevel(words: usize, at: usize, end: usize): usize {
  let numbers: u32 = 0;
  let followsWord = false;
  for (let part: u32 = 0; part < MOST_PARTS; part++) {
    at = skipSeparators(at, end);
    const length = lettersAt(at, end);
    const next = byteAt(at + length, end);
    let stop = findMark(at, end, PART_ENDS);
    // Many messages begin with pairs, whose keys are neither levels nor running text.
    if (next == EQUALS && stop > at + length + 1 && load<u8>(stop - 1) != COLON) {
      at = stop;
      continue;
    }
    const word = findWord(words, at, length);
    if (word.kind == LEVEL_WORD && standsAsLevel(at, length, end, followsWord)) {
      if (isUpperCase(at, length) || !isBeforeLevel(words, at + length, end, true)) return found(word, at + length);
    }
    if (word.kind == RARE_LEVEL_WORD && next == COLON && isUpperCase(at, length)) return found(word, at + length);
    if (word.kind == LEVEL_SIGN && isUpperCase(at, length)) {
      if (part == 0 ? next == SLASH : numbers == NUMBERS_BEFORE_SIGN && next == SPACE) return found(word, at + 2);
    }

    const first = byteAt(at, end);
    if (first == LF || first == QUOTE || first >= FIRST_NON_ASCII) break;
    const closer = closerOf(first);
    if (closer != 0) {
      if (first == OPEN_CURLY && byteAt(at + 1, end) == QUOTE) break;
      stop = findCloser(at, end, closer);
      if (stop == end) break;
      if (isLevelInBrackets(words, at + 1, stop)) return stop + 1;
      at = stop + 1;
      continue;
    }

    if (endsWithLevel(words, at, stop)) return stop;
    numbers += u32(isDigit(first));
    // A plain word may have one mark after it, as in a sentence.
    if (length > 0 && stop <= at + length + u32(!isDigit(next))) {
      if (next != COLON && !endsColumn(stop, end) && (part > 0 || !isBeforeLevel(words, stop, end, false))) break;
      followsWord = true;
    }
    at = stop;
  }
  return NO_LEVEL;
}
