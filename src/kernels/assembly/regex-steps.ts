// Takes one ASCII text through the steps of a regular expression. `core/regex/translate.ts` says what each kind does.
import { areInRanges, ByteClass, endOfRun, isMember, lanesBefore, memberLanes } from "./byte-class";
import { CR, isDigit, isLetter, LF, spanAt, UNDERSCORE, VECTOR_BYTES } from "./bytes";

/** The kinds up to REGEX_START have one way to go on, so `regex.ts` can take them for many rows at once. */
export const REGEX_TEXT: u32 = 0;
export const REGEX_RUN: u32 = 1;
export const REGEX_OPEN: u32 = 2;
export const REGEX_CLOSE: u32 = 3;
export const REGEX_END: u32 = 4;
export const REGEX_START: u32 = 5;
export const REGEX_ACCEPT: u32 = 6;
export const REGEX_GREEDY: u32 = 7;
export const REGEX_LAZY: u32 = 8;
export const REGEX_CHOICE: u32 = 9;
export const REGEX_BEFORE: u32 = 10;
export const REGEX_NOT_BEFORE: u32 = 11;
export const REGEX_LINE_START: u32 = 12;
export const REGEX_LINE_END: u32 = 13;
export const REGEX_BOUNDARY: u32 = 14;
export const REGEX_NO_BOUNDARY: u32 = 15;

@unmanaged
export class RegexStep {
  kind: u32;
  next: usize;
  /** The ranges of a text, the ByteClass of a repeat, the column of a group, or the other step. */
  data: usize;
  /** Bounds a repeat. A text has `least` bytes. */
  least: u32;
  most: u32;
  /** The RegexGuard of `next`, for a repeat. */
  guard: usize;
}

/** Two ByteClasses that rule out most places for a step. See `Guard` in `core/regex/program.ts`. */
@unmanaged
export class RegexGuard {
  firsts: usize;
  laters: usize;
  distance: u32;
}

/** A text that needs more tries is left to V8. This bounds the time that is lost on it, and the depth of the stack. */
const MOST_TRIES: i32 = 1000;

/** The text that is being matched. */
let start: usize = 0;
let end: usize = 0;
let row: u32 = 0;
let triesLeft: i32 = 0;

// @inline
export function beginText(textStart: usize, textEnd: usize, textRow: u32): void {
  start = textStart;
  end = textEnd;
  row = textRow;
  triesLeft = MOST_TRIES;
}

/** If so, the answer for this text means nothing. */
// @inline
export function hasGivenUp(): bool {
  return triesLeft < 0;
}

// @inline
function tryFrom(step: usize, at: usize): bool {
  return --triesLeft < 0 || matchFrom(step, at);
}

/** A bit for each of the next 16 places, up to `last`, that the guard lets through. */
// @inline
function likelyPlaces(guard: RegexGuard, at: usize, last: usize): u32 {
  const firsts = memberLanes(at, changetype<ByteClass>(guard.firsts));
  const lanes = v128.and(firsts, memberLanes(at + guard.distance, changetype<ByteClass>(guard.laters)));
  const places: u32 = i8x16.bitmask(lanes);
  if (last - at >= VECTOR_BYTES) return places;
  const lastBit: u32 = 1 << u32(last - at);
  return (places | (last == end ? lastBit : 0)) & (2 * lastBit - 1);
}

/** The run goes on from `first`, to `last` at most. Its end is found on the way, since the match mostly comes sooner. */
function tryShortestFirst(step: RegexStep, first: usize, last: usize): bool {
  for (let at = first; at <= last; at += VECTOR_BYTES) {
    const strangers = v128.not(memberLanes(at, changetype<ByteClass>(step.data)));
    if (v128.any_true(strangers)) last = min(last, at + lanesBefore(strangers));
    for (let places = likelyPlaces(changetype<RegexGuard>(step.guard), at, last); places != 0; places &= places - 1)
      if (tryFrom(step.next, at + ctz(places))) return true;
  }
  return false;
}

function tryLongestFirst(step: RegexStep, first: usize, last: usize): bool {
  for (let vectors = (last - first) / VECTOR_BYTES + 1; vectors > 0; vectors--) {
    const at = first + (vectors - 1) * VECTOR_BYTES;
    for (let places = likelyPlaces(changetype<RegexGuard>(step.guard), at, last); places != 0;) {
      const highest = 31 - clz(places);
      if (tryFrom(step.next, at + highest)) return true;
      places ^= 1 << highest;
    }
  }
  return false;
}

// @inline
function isWordByte(byte: u32): bool {
  return isLetter(byte) || isDigit(byte) || byte == UNDERSCORE;
}

// @inline
function isLineBreak(byte: u32): bool {
  return byte == LF || byte == CR;
}

function holdsAt(step: RegexStep, at: usize): bool {
  const kind = step.kind;
  if (kind == REGEX_BEFORE || kind == REGEX_NOT_BEFORE) return tryFrom(step.data, at) == (kind == REGEX_BEFORE);
  if (kind == REGEX_START) return at == start;
  if (kind == REGEX_END) return at == end;
  if (kind == REGEX_LINE_START) return at == start || isLineBreak(load<u8>(at - 1));
  if (kind == REGEX_LINE_END) return at == end || isLineBreak(load<u8>(at));
  const followsWord = at > start && isWordByte(load<u8>(at - 1));
  return (followsWord != (at < end && isWordByte(load<u8>(at)))) == (kind == REGEX_BOUNDARY);
}

/** Whether the steps from this one on match at `at`. */
export function matchFrom(address: usize, at: usize): bool {
  for (let step = changetype<RegexStep>(address); step.kind != REGEX_ACCEPT; step = changetype<RegexStep>(step.next)) {
    const kind = step.kind;
    if (kind == REGEX_TEXT) {
      if (step.least > end - at || !areInRanges(at, at + step.least, step.data)) return false;
      at += step.least;
    } else if (kind == REGEX_RUN || kind == REGEX_GREEDY || kind == REGEX_LAZY) {
      const shortest = at + step.least;
      const longest = at + min<usize>(end - at, step.most);
      const limit = kind == REGEX_LAZY ? min(shortest, longest) : longest;
      if (at < limit) at = endOfRun(at, limit, changetype<ByteClass>(step.data));
      if (at < shortest) return false;
      if (kind == REGEX_GREEDY) return tryLongestFirst(step, shortest, at);
      if (kind == REGEX_LAZY) return tryShortestFirst(step, shortest, longest);
    } else if (kind == REGEX_OPEN) spanAt(step.data, row).start = at;
    else if (kind == REGEX_CLOSE) spanAt(step.data, row).length = u32(at - spanAt(step.data, row).start);
    else if (kind == REGEX_CHOICE) {
      if (tryFrom(step.data, at)) return true;
    } else if (!holdsAt(step, at)) return false;
  }
  return true;
}

function firstLikelyPlace(guard: usize, at: usize): usize {
  let places: u32;
  while ((places = likelyPlaces(changetype<RegexGuard>(guard), at, end)) == 0) at += VECTOR_BYTES;
  return at + ctz(places);
}

/** Whether the steps match anywhere. `leadStep` is a repeat with which they begin, or 0. */
export function search(first: usize, guard: usize, leadStep: usize): bool {
  const lead = changetype<RegexStep>(leadStep);
  for (let at = start; at <= end; at++) {
    if (leadStep) {
      // What follows the repeat is mostly the rarer thing, so that is found first.
      const from = at;
      at = firstLikelyPlace(lead.guard, at);
      const earliest = at - min<usize>(at - from, lead.most);
      while (at > earliest && isMember(load<u8>(at - 1), changetype<ByteClass>(lead.data))) at--;
    }
    at = firstLikelyPlace(guard, at);
    if (tryFrom(first, at)) return true;
    // Unless its bound could stop the run, a later start in it has only ends that were tried already.
    if (leadStep && lead.most >= end - at) at = endOfRun(at, end, changetype<ByteClass>(lead.data));
  }
  return false;
}
