// A container runtime wraps each line of output, and writes a long one as several pieces:
//
//   CRI     2024-03-01T10:00:00.1Z stdout P text                  the last piece has F in place of P
//   Docker  {"log":"text","stream":"stdout","time":"…"}           the last piece's text ends in \n
import { BACKSLASH, copy, CR, findByte, findEither, LETTER_N, LF, setSpan, SPACE, spanAt } from "./bytes";
import { endOfDockerText, OPENING_BYTES, STDOUT_FRONT } from "./docker";
import { borrowScratch, keepScratch } from "./scratch";

export const CRI_WRAPPER: u32 = 0;
export const DOCKER_WRAPPER: u32 = 1;

/** The bits of a line's mark. A line that the wrapper did not write has none. */
export const FROM_STDOUT: u32 = 1;
export const FROM_STDERR: u32 = 2;
export const GOES_ON: u32 = 4;

/** `stdout ` and `stderr `, the first byte lowest. */
const CRI_STDOUT: u64 = 0x20_7475_6f64_7473;
const CRI_STDERR: u64 = 0x20_7272_6564_7473;
const SEVEN_BYTES: u64 = 0xff_ffff_ffff_ffff;
const CAPITAL_P: u8 = 80;

/** The text of the line that was marked last. */
let text: usize = 0;
let textEnd: usize = 0;

// @inline
function markCri(start: usize, end: usize): u32 {
  const stream = findByte(start, end, SPACE) + 1;
  if (stream + 8 > end) return 0;
  const name = load<u64>(stream) & SEVEN_BYTES;
  if (name != CRI_STDOUT && name != CRI_STDERR) return 0;
  text = min(end, findByte(stream + 8, end, SPACE) + 1);
  textEnd = end;
  return (name == CRI_STDOUT ? FROM_STDOUT : FROM_STDERR) | (load<u8>(stream, 7) == CAPITAL_P ? GOES_ON : 0);
}

// @inline
function markDocker(start: usize, end: usize): u32 {
  const at = endOfDockerText(start, end);
  if (at == 0) return 0;
  text = start + OPENING_BYTES;
  textEnd = at;
  let backslashes: u32 = 0;
  if (load<u8>(at - 1) == LETTER_N) while (load<u8>(at - 2 - backslashes) == BACKSLASH) backslashes++;
  return (load<u64>(at, 8) == STDOUT_FRONT ? FROM_STDOUT : FROM_STDERR) | (backslashes & 1 ? 0 : GOES_ON);
}

// @inline
function markLine(wrapper: u32, start: usize, end: usize): u32 {
  return wrapper == CRI_WRAPPER ? markCri(start, end) : markDocker(start, end);
}

/** Writes a byte to `marks` for each line. Returns whether any line goes on in a further piece. */
export function markPieces(wrapper: u32, lines: usize, count: u32, marks: usize): bool {
  let all: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const line = spanAt(lines, row);
    const mark = markLine(wrapper, line.start, line.start + line.length);
    store<u8>(marks + row, mark);
    all |= mark;
  }
  return (all & GOES_ON) != 0;
}

/** Whether a CR that has no LF after it ends one of the lines. */
export function hasLoneReturn(lines: usize, count: u32): bool {
  for (let row: u32 = 0; row < count; row++) {
    const end = spanAt(lines, row).start + spanAt(lines, row).length;
    if (load<u8>(end) == CR && load<u8>(end, 1) != LF) return true;
  }
  return false;
}

// @inline
function withoutLast(start: usize, end: usize, byte: u8): usize {
  return end - u32(end > start && load<u8>(end - 1) == byte);
}

/**
 * Points each record of several pieces at one line in scratch memory: its first, with the text of them all. A piece
 * ends at LF, CRLF or `lineEnd`.
 */
export function joinPieces(wrapper: u32, records: usize, count: u32, lineEnd: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(records, row).start;
    const end = start + spanAt(records, row).length;
    let lineFeed = findEither(start, end, LF, lineEnd);
    if (lineFeed == end) continue;
    const firstEnd = withoutLast(start, lineFeed, CR);
    markLine(wrapper, start, firstEnd);
    const ending = textEnd;
    const joined = borrowScratch(u32(end - start));
    let to = copy(joined, start, u32(ending - start));
    // An empty piece of CRI may lack the space after its tag.
    if (wrapper == CRI_WRAPPER && text == ending && load<u8>(ending - 1) != SPACE) store<u8>(to++, SPACE);
    while (lineFeed < end) {
      const line = lineFeed + 1 + u32(load<u8>(lineFeed) == CR && load<u8>(lineFeed, 1) == LF);
      lineFeed = findEither(line, end, LF, lineEnd);
      markLine(wrapper, line, lineFeed == end ? end : withoutLast(line, lineFeed, CR));
      to = copy(to, text, u32(textEnd - text));
    }
    to = copy(to, ending, u32(firstEnd - ending));
    keepScratch(to);
    setSpan(records, row, joined, to);
  }
}

/** Takes one LF or CRLF off the end of each cell. */
export function dropLineEnds(column: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    setSpan(column, row, start, withoutLast(start, withoutLast(start, start + spanAt(column, row).length, LF), CR));
  }
}
