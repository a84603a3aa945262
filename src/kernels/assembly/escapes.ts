// Backslash escapes as tab-separated text has them: \t, \n, \r and \\.
import { BACKSLASH, COLON, CR, findByte, isLetter, LETTER_N, LETTER_T, LF, setSpan, SPACE, spanAt, TAB } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";
import { escapeBytes, escapedCodePoint, escapedUnit, writeUtf8 } from "./unicode-escapes";

const CAPITAL_N: u8 = 78;
const LETTER_R: u8 = 114;

/** The byte that `letter` stands for after a backslash, or 0. `quote` may be escaped too. */
export function escapedByte(letter: u8, quote: u8): u8 {
  if (letter == LETTER_T) return TAB;
  if (letter == LETTER_N) return LF;
  if (letter == LETTER_R) return CR;
  return letter == BACKSLASH || letter == quote ? letter : 0;
}

/** Copies up to the first backslash, and returns how many bytes that was. */
// @inline
function copyUnescaped(to: usize, from: usize, length: u32): u32 {
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(from + done);
    v128.store(to + done, bytes);
    const hits = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
    if (hits != 0) return min(length, done + ctz(hits));
  }
  return length;
}

/**
 * Unescapes one cell into scratch memory if it has to. A backslash that starts no escape stays. A cell that was in
 * quotes may have \uXXXX too; for any other, `quote` is the backslash.
 */
export function unescapeCell(column: usize, row: u32, quote: u8): void {
  let at = spanAt(column, row).start;
  const end = at + spanAt(column, row).length;
  if (findByte(at, end, BACKSLASH) == end) return;
  const text = borrowScratch(u32(end - at));
  let to = text;
  while (at < end) {
    if (quote != BACKSLASH && escapedUnit(at, end) >= 0) {
      const codePoint = escapedCodePoint(at, end);
      at += escapeBytes(codePoint);
      to = writeUtf8(to, codePoint);
      continue;
    }
    if (load<u8>(at) != BACKSLASH) {
      const plain = copyUnescaped(to, at, u32(end - at));
      to += plain;
      at += plain;
      continue;
    }
    const byte = load<u8>(at++);
    const meant: u8 = at < end ? escapedByte(load<u8>(at), quote) : 0;
    store<u8>(to++, meant ? meant : byte);
    at += u32(meant != 0);
  }
  keepScratch(to);
  setSpan(column, row, text, to);
}

// @inline
function endsCell(byte: u32, separator: u32): bool {
  return byte == separator || byte == LF || byte == CR;
}

/** Whether the cells from `start` to `end` have a backslash that a writer of escapes would not have left there. */
export function hasStrayBackslash(start: usize, end: usize, separator: u32): bool {
  for (let at = findByte(start, end, BACKSLASH); at < end; at = findByte(min(end, at + 2), end, BACKSLASH)) {
    const letter: u8 = at + 1 < end ? load<u8>(at + 1) : 0;
    if (letter == BACKSLASH) continue;
    const isWholeCell =
      (at == start || endsCell(load<u8>(at - 1), separator)) &&
      (at + 2 == end || endsCell(load<u8>(at + 2), separator));
    if (letter == CAPITAL_N && isWholeCell) continue;
    if (!escapedByte(letter, BACKSLASH)) return true;
    // A Windows path may go on as an escape would, as C:\temp does.
    const drive = at - 2;
    if (at < start + 2 || load<u8>(at - 1) != COLON || !isLetter(load<u8>(drive))) continue;
    if (drive == start || endsCell(load<u8>(drive - 1), separator)) return true;
  }
  return false;
}

/** With `onlySound`, a cell that has a stray backslash stays as it is. */
export function unescapeColumn(column: usize, count: u32, onlySound: bool): void {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(column, row).start;
    const end = start + spanAt(column, row).length;
    if (findByte(start, end, BACKSLASH) == end) continue;
    if (!onlySound || !hasStrayBackslash(start, end, TAB)) unescapeCell(column, row, BACKSLASH);
  }
}

/** Copies up to the first control character, `a` or `b`, and returns how many bytes that was. */
export function copyPlain(to: usize, from: usize, length: u32, a: u8, b: u8): u32 {
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(from + done);
    v128.store(to + done, bytes);
    const named = v128.or(i8x16.eq(bytes, i8x16.splat(a)), i8x16.eq(bytes, i8x16.splat(b)));
    const hits = i8x16.bitmask(v128.or(named, i8x16.lt_u(bytes, i8x16.splat(SPACE))));
    if (hits != 0) return min(length, done + ctz(hits));
  }
  return length;
}

/** Writes twice `length` at most, and returns the end. */
export function copyEscaped(to: usize, from: usize, length: u32): usize {
  const end = from + length;
  while (from < end) {
    const bytes = v128.load(from);
    v128.store(to, bytes);
    const lineEnds = v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR)));
    const others = v128.or(i8x16.eq(bytes, i8x16.splat(TAB)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
    const hits = v128.or(lineEnds, others);
    const plain: u32 = min(u32(end - from), v128.any_true(hits) ? u32(ctz(i8x16.bitmask(hits))) : 16);
    from += plain;
    to += plain;
    if (plain == 16 || from == end) continue;
    const byte = load<u8>(from++);
    store<u8>(to++, BACKSLASH);
    store<u8>(to++, byte == TAB ? LETTER_T : byte == LF ? LETTER_N : byte == CR ? LETTER_R : byte);
  }
  return to;
}
