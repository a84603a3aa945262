// Cuts an application's log line into its stamp, its level and its message.
//
//   [lead] stamp [parts] [level] message
//
// The lead, and the stamp up to its seconds, are patterns (`formats/messages/stamps.ts`). The rest is found here.
import { findBareLevel, findLevel, found, level, NO_LEVEL } from "./app-level";
import { areInRanges } from "./byte-class";
import {
  CAPITAL_Z,
  CLOSE_SQUARE,
  COLON,
  COMMA,
  DOT,
  findByte,
  isDigit,
  isLetter,
  LF,
  MINUS,
  nonDigits,
  OPEN_SQUARE,
  setSpan,
  SLASH,
} from "./bytes";
import { SPACE, spanAt } from "./bytes";
import { isPairsWithoutLevel, mayHaveClock } from "./head-signs";
import { byteAt, OPEN_CURLY, skipSeparators } from "./log-marks";
import { CLOCK_WORD, findWord, isUpperCase, lettersAt, LEVEL_SIGN, LEVEL_WORD, RARE_LEVEL_WORD } from "./log-words";
import { matchPattern, NO_MATCH } from "./pattern";
import { isSign } from "./time-zone";

const CAPITAL_M: u8 = 77;
const YEAR_DIGITS: u32 = 4;
/** The length of `Fri ` and of `01 M`. */
const SHORT_NAME_BYTES: u32 = 4;

/** How lines are cut, and the columns that get their parts. */
@unmanaged
export class AppLines {
  lead: usize;
  stamp: usize;
  /** The ranges of the commonest stamp, which spare the pattern. */
  usualStamp: usize;
  /** The table of `log-words.ts`. */
  words: usize;
  /** If not 0, a line that has no clear level is searched for a bare one. */
  hasBareLevels: u32;
  times: usize;
  levels: usize;
  messages: usize;
}

// @inline
function digitsAt(at: usize, end: usize): u32 {
  let stop = at;
  let others = nonDigits(load<u64>(stop));
  for (; others == 0 && stop + 8 < end; others = nonDigits(load<u64>(stop))) stop += 8;
  return u32(min(end, stop + (u32(ctz(others)) >> 3)) - at);
}

/** Passes `+01`, `+0100` or `+01:00`. After a space, `-05` must be the last of its word. */
function skipOffset(at: usize, end: usize): usize {
  const sign = at + u32(byteAt(at, end) == SPACE);
  if (!isSign(byteAt(sign, end))) return at;
  const digits = digitsAt(sign + 1, end);
  let stop = sign + 1 + digits;
  if (digits == 2 && byteAt(stop, end) == COLON && digitsAt(stop + 1, end) == 2) stop += 3;
  return (digits == 2 || digits == 4) && !isLetter(byteAt(stop, end)) ? stop : at;
}

/** Passes a space and AM, PM or a zone's letters. In brackets, PHP writes the zone's name instead. */
// @inline
function skipClockWord(words: usize, at: usize, end: usize, isInBrackets: bool): usize {
  if (byteAt(at, end) != SPACE) return at;
  const length = lettersAt(at + 1, end);
  const stop = at + 1 + length;
  const kind = findWord(words, at + 1, length).kind;
  if (kind == CLOCK_WORD) {
    const next = byteAt(stop, end);
    const endsWord = next <= SPACE || next == COLON || next == CLOSE_SQUARE || next == COMMA;
    return endsWord && isUpperCase(at + 1, length) ? stop : at;
  }
  if (!isInBrackets || kind != 0 || length < SHORT_NAME_BYTES || byteAt(stop, end) != SLASH) return at;
  const closer = findByte(stop, end, CLOSE_SQUARE);
  return closer < findByte(stop, end, SPACE) && isUpperCase(at + 1, 1) ? closer : at;
}

/** Passes what may follow a stamp's seconds: a fraction, AM or PM, a zone, and the year if a weekday came first. */
// @inline
function endOfStamp(words: usize, start: usize, at: usize, end: usize, isInBrackets: bool): usize {
  let next = byteAt(at, end);
  if ((next == DOT || next == COMMA || next == COLON) && isDigit(byteAt(at + 1, end))) {
    at += 1 + digitsAt(at + 1, end);
    next = byteAt(at, end);
  }
  if (next == CAPITAL_Z) return at + 1;
  if (isSign(next) || isSign(byteAt(at + 1, end))) at = skipOffset(at, end);
  const clockEnd = at;
  at = skipClockWord(words, at, end, isInBrackets);
  if (at != clockEnd) at = skipClockWord(words, skipOffset(at, end), end, false);
  if (!isLetter(load<u8>(start)) || !isLetter(load<u8>(start, SHORT_NAME_BYTES))) return at;
  return byteAt(at, end) == SPACE && digitsAt(at + 1, end) == YEAR_DIGITS ? at + 1 + YEAR_DIGITS : at;
}

/** A level before the stamp. Ruby's `I, ` is passed over, since its word follows, and so is Redis's role in `1:C`. */
function findLevelInLead(words: usize, at: usize, stamp: usize, after: usize): usize {
  while (at < stamp && !isLetter(load<u8>(at))) if (load<u8>(at++) == COLON) return NO_LEVEL;
  const length = lettersAt(at, stamp);
  const word = findWord(words, at, length);
  const isLevel = word.kind == LEVEL_WORD || word.kind == LEVEL_SIGN;
  const next = load<u8>(at + length);
  return isLevel && next != COMMA && next != MINUS ? found(word, after) : NO_LEVEL;
}

/** Redis follows a stamp such as `01 Mar 2024 10:00:00.123` with a sign. */
// @inline
function findRedisLevel(words: usize, stamp: usize, at: usize, end: usize): usize {
  if (load<u8>(stamp, 2) != SPACE || byteAt(at + 2, end) != SPACE || isLetter(load<u8>(at, 1))) return NO_LEVEL;
  const word = findWord(words, at + 1, 1);
  return word.kind == LEVEL_SIGN && load<u8>(at, 1) > SPACE ? found(word, at + 2) : NO_LEVEL;
}

/** java.util.logging writes the stamp and the source on one line, and `LEVEL: message` on the next. */
function findLevelOnNextLine(words: usize, at: usize, end: usize): usize {
  at = min(end, findByte(at, end, LF) + 1);
  const length = lettersAt(at, end);
  const word = findWord(words, at, length);
  const isLevel = word.kind == LEVEL_WORD || word.kind == RARE_LEVEL_WORD;
  return isLevel && byteAt(at + length, end) == COLON && isUpperCase(at, length) ? found(word, at + length) : NO_LEVEL;
}

/** Whether the head goes on to a `]`: the lead has left a bracket open, or is glog's letter. */
function leavesHeadOpen(start: usize, stamp: usize): bool {
  let isOpen = stamp == start + 1;
  for (let at = start; at < stamp; at++)
    if (load<u8>(at) == OPEN_SQUARE || load<u8>(at) == CLOSE_SQUARE) isOpen = load<u8>(at) == OPEN_SQUARE;
  return isOpen;
}

/** Where the message begins if the head ends at `at`, or at a later `]` on the stamp's line. */
function endOfOpenHead(stampEnd: usize, at: usize, end: usize): usize {
  const closer = findByte(stampEnd, end, CLOSE_SQUARE);
  return closer < findByte(stampEnd, end, LF) ? max(at, closer) : at;
}

/** The length of `2024-03-01 10:00:00`. */
const USUAL_STAMP_BYTES: u32 = 19;

// @inline
function matchStamp(lines: AppLines, at: usize, end: usize): usize {
  const stop = at + USUAL_STAMP_BYTES;
  return stop <= end && areInRanges(at, stop, lines.usualStamp) ? stop : matchPattern(lines.stamp, at, end, 0);
}

/** The commonest line goes on as in `.123 INFO `. Returns whether this one does, and is cut. */
// @inline
function cutUsualLine(lines: AppLines, row: u32, start: usize, seconds: usize, end: usize): bool {
  const mark = load<u8>(seconds);
  if (seconds == end || (mark != DOT && mark != COMMA)) return false;
  const stampEnd = seconds + 1 + digitsAt(seconds + 1, end);
  if (stampEnd == seconds + 1 || byteAt(stampEnd, end) != SPACE) return false;
  const length = lettersAt(stampEnd + 1, end);
  const word = findWord(lines.words, stampEnd + 1, length);
  const stop = stampEnd + 1 + length;
  if (word.kind != LEVEL_WORD || byteAt(stop, end) != SPACE || !isUpperCase(stampEnd + 1, length)) return false;
  setSpan(lines.times, row, start, stampEnd);
  setSpan(lines.levels, row, word.name, word.name + word.nameLength);
  setSpan(lines.messages, row, skipSeparators(stop + 1, end), end);
  return true;
}

// @inline
function cutLine(lines: AppLines, row: u32, start: usize, end: usize): void {
  const words = lines.words;
  let stamp = start;
  const first = load<u8>(start);
  let at = isDigit(first) ? matchStamp(lines, start, end) : NO_MATCH;
  // Neither a lead nor a stamp begins with a small letter or a brace, as most other text does.
  if (at == NO_MATCH && first <= OPEN_SQUARE && mayHaveClock(start, end)) {
    if ((stamp = matchPattern(lines.lead, start, end, 0)) != NO_MATCH) at = matchStamp(lines, stamp, end);
    if (at == NO_MATCH && isLetter(first)) at = matchStamp(lines, (stamp = start), end);
  }

  if (stamp == start && at != NO_MATCH && cutUsualLine(lines, row, start, at, end)) return;

  let levelEnd = NO_LEVEL;
  let message = start;
  if (at == NO_MATCH) {
    setSpan(lines.times, row, 0, 0);
    if (first != OPEN_CURLY && !isPairsWithoutLevel(start, end)) levelEnd = findLevel(words, start, end);
    if (levelEnd != NO_LEVEL) message = skipSeparators(levelEnd, end);
  } else {
    const isOpen = stamp != start && leavesHeadOpen(start, stamp);
    const stampEnd = endOfStamp(words, stamp, at, end, isOpen);
    setSpan(lines.times, row, stamp, stampEnd);
    at = stampEnd + u32(byteAt(stampEnd, end) == COMMA);
    if (stamp != start) levelEnd = findLevelInLead(words, start, stamp, at);
    if (levelEnd == NO_LEVEL) levelEnd = findRedisLevel(words, stamp, at, end);
    if (levelEnd == NO_LEVEL) levelEnd = findLevel(words, at, end);
    if (levelEnd == NO_LEVEL && load<u8>(stampEnd - 1) == CAPITAL_M) levelEnd = findLevelOnNextLine(words, at, end);
    if (levelEnd == NO_LEVEL && lines.hasBareLevels) levelEnd = findBareLevel(words, at, end);
    at = max(at, levelEnd);
    message = skipSeparators(isOpen ? endOfOpenHead(stampEnd, at, end) : at, end);
  }
  if (levelEnd == NO_LEVEL) setSpan(lines.levels, row, 0, 0);
  else setSpan(lines.levels, row, level.name, level.name + level.nameLength);
  setSpan(lines.messages, row, message, end);
}

/** A cell that has no stamp is all message, unless it begins with a level. */
export function cutAppLines(lines: AppLines, cells: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(cells, row);
    cutLine(lines, row, cell.start, cell.start + cell.length);
  }
}
