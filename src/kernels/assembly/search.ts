// Searches for any of a few fixed strings, the needles.
//
// Two bytes of a needle are its probes. They are compared at 64 places at once, and the whole needle only where both fit.
import { mask64 } from "./bits";
import { CR, findEither, LF, setSpan, spanAt, VECTOR_BYTES, WINDOW_BYTES } from "./bytes";
import { afterTerminator } from "./lines";
import { outcome } from "./outcome";
import { RECORDS } from "./rows";

/** Needles take turns on this much, so that a rare one is not sought far beyond the hits of a common one. */
const STRETCH_BYTES: u32 = 8192;

/** A byte of the text fits one of the needle if the two are equal once the mask's bits are set in the text's. */
@unmanaged
export class Needle {
  start: usize;
  masks: usize;
  length: u32;
  /** Offsets in the needle. */
  firstProbe: u32;
  secondProbe: u32;
  /** For the search's own use: no hit lies between the last one that was delivered and this address. */
  passed: usize;
}

// @inline
function needleAt(needles: usize, index: u32): Needle {
  return changetype<Needle>(needles + index * offsetof<Needle>());
}

function isAt(needle: Needle, at: usize): bool {
  for (let offset: u32 = 0; offset < needle.length; offset++) {
    if ((load<u8>(at + offset) | load<u8>(needle.masks + offset)) != load<u8>(needle.start + offset)) return false;
  }
  return true;
}

// @inline
function fits(bytes: v128, mask: v128, wanted: v128, hasMasks: bool): v128 {
  return i8x16.eq(hasMasks ? v128.or(bytes, mask) : bytes, wanted);
}

// @inline
function probe(needle: Needle, at: usize, before: usize, end: usize, hasMasks: bool): usize {
  if (end - at < needle.length) return before;
  const stop = min(before, end - needle.length + 1);
  const first = needle.firstProbe;
  const second = needle.secondProbe;
  const firstByte = v128.load8_splat(needle.start + first);
  const firstMask = v128.load8_splat(needle.masks + first);
  const secondByte = v128.load8_splat(needle.start + second);
  const secondMask = v128.load8_splat(needle.masks + second);
  for (; at < stop; at += WINDOW_BYTES) {
    const one = at + first;
    const other = at + second;
    const d = v128.and(
      fits(v128.load(one, 48), firstMask, firstByte, hasMasks),
      fits(v128.load(other, 48), secondMask, secondByte, hasMasks),
    );
    const c = v128.and(
      fits(v128.load(one, 32), firstMask, firstByte, hasMasks),
      fits(v128.load(other, 32), secondMask, secondByte, hasMasks),
    );
    const b = v128.and(
      fits(v128.load(one, 16), firstMask, firstByte, hasMasks),
      fits(v128.load(other, 16), secondMask, secondByte, hasMasks),
    );
    const a = v128.and(
      fits(v128.load(one), firstMask, firstByte, hasMasks),
      fits(v128.load(other), secondMask, secondByte, hasMasks),
    );
    if (!v128.any_true(v128.or(v128.or(a, b), v128.or(c, d)))) continue;
    for (let hits = mask64(a, b, c, d); hits != 0; hits &= hits - 1) {
      const hit = at + usize(ctz(hits));
      if (hit >= stop) return before;
      if (isAt(needle, hit)) return hit;
    }
  }
  return before;
}

/** The first hit that begins before `before` and ends by `end`, or else `before`. */
function findNeedle(needle: Needle, at: usize, before: usize, end: usize): usize {
  // Each call is inlined, so the usual case has a loop of its own without the masks.
  const masks = load<u8>(needle.masks + needle.firstProbe) | load<u8>(needle.masks + needle.secondProbe);
  return masks == 0 ? probe(needle, at, before, end, false) : probe(needle, at, before, end, true);
}

function forgetPassed(needles: usize, count: u32): void {
  for (let index: u32 = 0; index < count; index++) needleAt(needles, index).passed = 0;
}

/** The first hit of any needle, or `end`. */
function findAny(needles: usize, count: u32, at: usize, end: usize): usize {
  while (at < end) {
    const horizon = min(end, at + STRETCH_BYTES);
    let nearest = horizon;
    for (let index: u32 = 0; index < count; index++) {
      const needle = needleAt(needles, index);
      if (needle.passed >= nearest) continue;
      needle.passed = findNeedle(needle, max(at, needle.passed), horizon, end);
      nearest = min(nearest, needle.passed);
    }
    if (nearest < horizon) return nearest;
    at = horizon;
  }
  return end;
}

/** The address after the last line break before `at`, or `start` if there is none. */
function startOfLine(start: usize, at: usize): usize {
  for (; at > start; at -= VECTOR_BYTES) {
    const bytes = v128.load(at - VECTOR_BYTES);
    const breaks = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR))));
    if (breaks != 0) return max(start, at - (clz(breaks) - VECTOR_BYTES));
  }
  return start;
}

/** The end of the whole lines that begin at or before `last`. */
function endOfLines(start: usize, end: usize, atEnd: bool, last: usize): usize {
  const lineEnd = findEither(last, end, LF, CR);
  const next = lineEnd < end ? afterTerminator(lineEnd, end, atEnd) : 0;
  if (next != 0) return next;
  // A CR at the end may be half of a terminator.
  return atEnd ? end : startOfLine(start, end - u32(load<u8>(end - 1) == CR));
}

/**
 * Like `frameLines` on RECORDS, but it passes over the lines that hold no needle, and stops before the first line that
 * begins after `last`. No needle may hold a line break.
 */
export function frameHits(
  start: usize,
  end: usize,
  atEnd: bool,
  last: usize,
  most: u32,
  needles: usize,
  needleCount: u32,
): u32 {
  const stop = endOfLines(start, end, atEnd, last);
  let seen = i8x16.splat(0);
  let count: u32 = 0;
  forgetPassed(needles, needleCount);
  while (count < most) {
    const hit = findAny(needles, needleCount, start, stop);
    if (hit == stop) {
      start = stop;
      break;
    }
    const line = startOfLine(start, hit);
    const lineEnd = findEither(hit, stop, LF, CR);
    setSpan(RECORDS, count++, line, lineEnd);
    for (let at = line; at < lineEnd; at += VECTOR_BYTES) seen = v128.or(seen, v128.load(at));
    start = lineEnd == stop ? stop : afterTerminator(lineEnd, stop, true);
  }
  outcome.framedAscii = u32(i8x16.bitmask(seen) == 0);
  outcome.framedEnd = start;
  return count;
}

function holdsAny(needles: usize, count: u32, at: usize, end: usize): bool {
  for (let index: u32 = 0; index < count; index++)
    if (findNeedle(needleAt(needles, index), at, end, end) != end) return true;
  return false;
}

// @inline
function endOfCell(column: usize, row: u32): usize {
  return spanAt(column, row).start + spanAt(column, row).length;
}

/**
 * Makes the byte in `answers` 0 for each cell that holds no needle, and returns how many are still 1. Cells that follow
 * each other closely, as records do, are searched as one text.
 */
export function keepHits(column: usize, count: u32, answers: usize, needles: usize, needleCount: u32): u32 {
  let kept: u32 = 0;
  for (let row: u32 = 0; row < count;) {
    let past = row;
    let end = endOfCell(column, past++);
    while (past < count && spanAt(column, past).start - end <= VECTOR_BYTES) end = endOfCell(column, past++);
    forgetPassed(needles, needleCount);
    while (row < past) {
      const hit = findAny(needles, needleCount, spanAt(column, row).start, end);
      while (row < past && endOfCell(column, row) <= hit) store<u8>(answers + row++, 0);
      if (row == past) break;
      // The hit may reach outside the cell.
      const from = max(hit, spanAt(column, row).start);
      if (load<u8>(answers + row) && holdsAny(needles, needleCount, from, endOfCell(column, row))) kept++;
      else store<u8>(answers + row, 0);
      row++;
    }
  }
  return kept;
}
