// Drops the codes that colour a terminal's text or move its cursor. `formats/terminal-codes.ts` gives their syntax.
import { BACKSLASH, copy, CR, ESCAPE, findByte, LF, setSpan, spanAt } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";

const BELL: u8 = 7;
const OPENS_CONTROL: u8 = 0x5b;
const OPENS_COMMAND: u8 = 0x5d;
const OPENS_CHARACTER_SET: u8 = 0x28;
const SAVE_CURSOR: u8 = 0x37;
const RESTORE_CURSOR: u8 = 0x38;
/** A control sequence has parameters, then intermediate bytes, then one final byte. */
const FIRST_INTERMEDIATE: u8 = 0x20;
const FIRST_PARAMETER: u8 = 0x30;
const FIRST_FINAL: u8 = 0x40;
const PAST_FINAL: u8 = 0x7f;

// @inline
function isBetween(at: usize, end: usize, first: u8, past: u8): bool {
  return at < end && load<u8>(at) >= first && load<u8>(at) < past;
}

/** The end of the code that the escape byte at `start` opens, or `start` if it opens no whole one. */
function endOfCode(start: usize, end: usize): usize {
  const kind = start + 1 < end ? load<u8>(start + 1) : 0;
  let at = start + 2;
  if (kind == OPENS_CONTROL) {
    while (isBetween(at, end, FIRST_PARAMETER, FIRST_FINAL)) at++;
    while (isBetween(at, end, FIRST_INTERMEDIATE, FIRST_PARAMETER)) at++;
    return isBetween(at, end, FIRST_FINAL, PAST_FINAL) ? at + 1 : start;
  }
  if (kind == OPENS_CHARACTER_SET) return isBetween(at, end, FIRST_PARAMETER, PAST_FINAL) ? at + 1 : start;
  if (kind != OPENS_COMMAND) return kind == SAVE_CURSOR || kind == RESTORE_CURSOR ? at : start;
  for (; at < end; at++) {
    const byte = load<u8>(at);
    if (byte == BELL) return at + 1;
    if (byte == ESCAPE) return at + 1 < end && load<u8>(at + 1) == BACKSLASH ? at + 2 : start;
    if (byte == LF || byte == CR) break;
  }
  return start;
}

/** Points each cell that has an escape byte at a copy without codes, in scratch memory. */
export function dropCodes(column: usize, firstRow: u32, endRow: u32): void {
  for (let row = firstRow; row < endRow; row++) {
    let at = spanAt(column, row).start;
    const end = at + spanAt(column, row).length;
    let code = findByte(at, end, ESCAPE);
    if (code == end) continue;
    const text = borrowScratch(u32(end - at));
    let to = text;
    while (code < end) {
      const next = endOfCode(code, end);
      if (next > code) {
        to = copy(to, at, u32(code - at));
        at = next;
      }
      code = findByte(max(next, code + 1), end, ESCAPE);
    }
    to = copy(to, at, u32(end - at));
    keepScratch(to);
    setSpan(column, row, text, to);
  }
}
