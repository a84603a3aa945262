// Lines as Hadoop reads them: LF, CRLF and a lone CR end one.
import { mask64 } from "./bits";
import { CR, ESCAPE, lesser, LF, setSpan, spanAt, sumOfLanes } from "./bytes";
import { outcome } from "./outcome";
import { RECORDS } from "./rows";

/** Has ones at LF, CR, and the low nibble of ESCAPE. */
const NOTABLE: usize = memory.data<i8>([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 0, -1, 0, 0], 16);
/** Without this bit, every control byte is a place in NOTABLE. */
const UPPER_CONTROLS: u8 = 16;

/** Finds line breaks and escape bytes with one lookup. Three rare control bytes come with them. */
// @inline
function notableIn(bytes: v128, notable: v128, lowerControls: v128): v128 {
  return i8x16.swizzle(notable, v128.and(bytes, lowerControls));
}

/** Where the line after the terminator at `at` begins, or 0 if that depends on a byte that has not been read yet. */
// @inline
export function afterTerminator(at: usize, end: usize, atEnd: bool): usize {
  if (load<u8>(at) == LF) return at + 1;
  if (at + 1 == end) return atEnd ? end : 0;
  return at + 1 + u32(load<u8>(at + 1) == LF);
}

const GROUP_BYTES: u32 = 4096;
const WINDOWS: usize = memory.data(4 * (GROUP_BYTES / 64 + 1), 16);

/**
 * Lists the 64-byte windows that have a line break, an escape byte or a byte beyond ASCII, and returns the list's end.
 * One comparison finds them all, since as signed bytes none is above ESCAPE. Every window is written, and the list
 * grows only for a hit.
 */
// @inline
function listWindows(at: usize, end: usize): usize {
  const highest = i8x16.splat(ESCAPE);
  let windowsEnd = WINDOWS;
  for (; at < end; at += 64) {
    const front = i8x16.min_s(v128.load(at), v128.load(at, 16));
    const lowest = i8x16.min_s(front, i8x16.min_s(v128.load(at, 32), v128.load(at, 48)));
    store<u32>(windowsEnd, at);
    windowsEnd += u32(v128.any_true(i8x16.le_s(lowest, highest))) << 2;
  }
  return windowsEnd;
}

/** Writes the spans of up to `most` whole lines. `atEnd` says that no bytes follow `end`. See `Outcome` too. */
export function frameLines(start: usize, end: usize, atEnd: bool, lines: usize, most: u32): u32 {
  const notable = v128.load(NOTABLE);
  const lower = i8x16.splat(~UPPER_CONTROLS);
  outcome.framedEscape = 0;
  let count: u32 = 0;
  let line = start;
  let seen = i8x16.splat(0);
  for (let group = start; group < end; group += GROUP_BYTES) {
    const windowsEnd = listWindows(group, min(end, group + GROUP_BYTES));
    for (let listed = WINDOWS; listed < windowsEnd; listed += 4) {
      const window = load<usize>(listed);
      const a = v128.load(window);
      const b = v128.load(window, 16);
      const c = v128.load(window, 32);
      const d = v128.load(window, 48);
      seen = v128.or(seen, v128.or(v128.or(a, b), v128.or(c, d)));
      let hits = mask64(
        notableIn(a, notable, lower),
        notableIn(b, notable, lower),
        notableIn(c, notable, lower),
        notableIn(d, notable, lower),
      );
      for (; hits != 0; hits &= hits - 1) {
        const at = window + usize(ctz(hits));
        if (at >= end) break;
        if (at < line) continue;
        let next = at + 1;
        const byte = load<u8>(at);
        if (byte != LF) {
          if (byte == ESCAPE) outcome.framedEscape = 1;
          if (byte != CR) continue;
          next = afterTerminator(at, end, atEnd);
          if (next == 0) break;
        }
        setSpan(lines, count, line, at);
        line = next;
        if (++count == most) {
          outcome.framedAscii = u32(i8x16.bitmask(seen) == 0);
          outcome.framedEnd = line;
          return count;
        }
      }
    }
  }
  if (atEnd && line < end) {
    setSpan(lines, count++, line, end);
    line = end;
  }
  outcome.framedAscii = u32(i8x16.bitmask(seen) == 0);
  outcome.framedEnd = line;
  return count;
}

/** Copies a column, with no more than the first `most` bytes of each cell. */
export function shortenCells(shortened: usize, column: usize, count: u32, most: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    setSpan(shortened, row, cell.start, cell.start + lesser(cell.length, most));
  }
}

/**
 * Adds lines to the record from `start` to `recordEnd`, and begins another at each line whose byte in `opens` is 1.
 * Writes up to `most` finished records to RECORDS, and sets `outcome.framedEnd`.
 */
export function joinLines(
  lines: usize,
  lineCount: u32,
  opens: usize,
  start: usize,
  recordEnd: usize,
  most: u32,
  hasHoles: bool,
): u32 {
  let count: u32 = 0;
  for (let row: u32 = 0; row < lineCount && count < most; row++) {
    const line = spanAt(lines, row);
    // A hole of NULs ends the record too, so that the reader can pass over it.
    const isOpener =
      (u32(load<u8>(opens + row)) | (u32(load<u8>(line.start) == 0) & u32(hasHoles))) & u32(line.start > start);
    setSpan(RECORDS, count, start, recordEnd);
    count += isOpener;
    start += (line.start - start) & -isOpener;
    recordEnd = line.start + line.length;
  }
  outcome.framedEnd = start;
  return count;
}

/** Counts terminators. The byte at `end` must be the input's next one, or at least no stray LF. */
export function countLines(start: usize, end: usize): u32 {
  const lf = i8x16.splat(LF);
  const cr = i8x16.splat(CR);
  let count: u32 = 0;
  let at = start;
  while (at + 16 <= end) {
    // Each lane counts to 255 at most.
    const stop = min(end - 15, at + 255 * 16);
    let lanes = i8x16.splat(0);
    for (; at < stop; at += 16) {
      const bytes = v128.load(at);
      const loneCr = v128.andnot(i8x16.eq(bytes, cr), i8x16.eq(v128.load(at, 1), lf));
      lanes = i8x16.sub(lanes, v128.or(i8x16.eq(bytes, lf), loneCr));
    }
    count += sumOfLanes(lanes);
  }
  for (; at < end; at++) count += u32(load<u8>(at) == LF || (load<u8>(at) == CR && load<u8>(at + 1) != LF));
  return count;
}

/** What a byte adds to its lane's count: one for LF. NUL and CR fill the lane, which no count of LFs does. */
const LINE_WEIGHTS: usize = memory.data<i8>([-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0], 16);
/** So many windows of nothing but LFs do not fill a lane. */
const COUNTED_WINDOWS: u32 = 63;

// @inline
function weightsAt(at: usize, weights: v128, escape: v128): v128 {
  const bytes = v128.load(at);
  return v128.or(i8x16.swizzle(weights, bytes), i8x16.eq(bytes, escape));
}

/** The number of LFs, or -1 if the text has a CR, an escape or a NUL. */
export function countPlainLines(start: usize, end: usize): i32 {
  const weights = v128.load(LINE_WEIGHTS);
  const escape = i8x16.splat(ESCAPE);
  let count = 0;
  let at = start;
  while (at + 64 <= end) {
    const stop = min(end - 63, at + COUNTED_WINDOWS * 64);
    let lanes = i8x16.splat(0);
    for (; at < stop; at += 64) {
      const front = i8x16.add_sat_u(weightsAt(at, weights, escape), weightsAt(at + 16, weights, escape));
      const back = i8x16.add_sat_u(weightsAt(at + 32, weights, escape), weightsAt(at + 48, weights, escape));
      lanes = i8x16.add_sat_u(lanes, i8x16.add_sat_u(front, back));
    }
    if (!i8x16.all_true(v128.not(lanes))) return -1;
    count += sumOfLanes(lanes);
  }
  for (; at < end; at++) {
    const byte = load<u8>(at);
    if (byte == 0 || byte == CR || byte == ESCAPE) return -1;
    count += i32(byte == LF);
  }
  return count;
}
