// JSON's strings, numbers and words. Each `skip` function returns where its token ends, or 0 if it is malformed.
// None checks for the end of the record: a terminator, or the zero after the block, stops them all.
import { mask32 } from "./bits";
import {
  BACKSLASH,
  DOT,
  LETTER_A,
  LETTER_E,
  LOWER_CASE_BIT,
  MINUS,
  nonDigits,
  NULL,
  PLUS,
  QUOTE,
  setSpan,
  SLASH,
  SPACE,
  ZERO,
} from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";
import { escapeBytes, escapedCodePoint, hex4, LETTER_U, writeUtf8 } from "./unicode-escapes";

export const OPEN_ARRAY: u8 = 91;
export const CLOSE_ARRAY: u8 = 93;
export const OPEN_OBJECT: u8 = 123;
export const CLOSE_OBJECT: u8 = 125;

/** The first four letters of each word, as one load reads them. */
const TRUE: u32 = 0x65757274;
const FALS: u32 = 0x736c6166;

/** The last backslash that `skipString` passed. A string has escapes if this lies within it. */
let lastEscape: usize = 0;

export function forgetEscapes(): void {
  lastEscape = 0;
}

// @inline
export function hasEscapes(stringStart: usize): bool {
  return lastEscape >= stringStart;
}

/** `[` and `{` differ only in one bit. */
// @inline
export function isOpener(byte: u8): bool {
  return (byte | LOWER_CASE_BIT) == OPEN_OBJECT;
}

/** The byte that a one-letter escape stands for, or 0. */
function escapedByte(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == SLASH) return letter;
  // b, f, n, r, t
  return letter == 98 ? 8 : letter == 102 ? 12 : letter == 110 ? 10 : letter == 114 ? 13 : letter == 116 ? 9 : 0;
}

export function skipEscape(at: usize): usize {
  lastEscape = at;
  const letter = load<u8>(at + 1);
  if (letter == LETTER_U) return hex4(at + 2) < 0 ? 0 : at + 6;
  return escapedByte(letter) ? at + 2 : 0;
}

// @inline
export function stringStops(at: usize): v128 {
  const bytes = v128.load(at);
  // With that bit flipped, a quote is the byte just above the control characters.
  const low = i8x16.le_u(v128.xor(bytes, i8x16.splat(QUOTE ^ SPACE)), i8x16.splat(SPACE));
  return v128.or(low, i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
}

/** `at` is just after the opening quote. */
// @inline
export function skipString(at: usize): usize {
  while (at != 0) {
    const hits = mask32(stringStops(at), stringStops(at + 16));
    if (hits == 0) {
      at += 32;
      continue;
    }
    at += ctz(hits);
    const byte = load<u8>(at);
    if (byte == QUOTE) return at + 1;
    at = byte == BACKSLASH ? skipEscape(at) : 0;
  }
  return 0;
}

/** One digit at least. */
// @inline
function skipDigits(at: usize): usize {
  const start = at;
  let others = nonDigits(load<u64>(at));
  if (others == 0) {
    do others = nonDigits(load<u64>((at += 8)));
    while (others == 0);
  }
  at += u32(ctz(others)) >> 3;
  return at & -usize(at != start);
}

/** A number, `true`, `false` or `null`. */
// @inline
export function skipBareValue(at: usize): usize {
  const word = load<u32>(at);
  if (u8(word) >= LETTER_A) {
    return word == TRUE || word == NULL ? at + 4 : word == FALS && load<u8>(at + 4) == LETTER_E ? at + 5 : 0;
  }
  at += u32(u8(word) == MINUS);
  if (load<u8>(at) == ZERO) at++;
  else at = skipDigits(at);
  // Address 0 holds zeros, so a failure passes through what follows.
  let next = load<u8>(at);
  if (next == DOT) next = load<u8>((at = skipDigits(at + 1)));
  if ((next | LOWER_CASE_BIT) != LETTER_E) return at;
  const sign = load<u8>(at + 1);
  return skipDigits(at + 1 + u32(sign == PLUS || sign == MINUS));
}

/** Stores the text of a well-formed string that has escapes. Half a surrogate pair becomes U+FFFD. */
export function storeUnescaped(column: usize, row: u32, at: usize, end: usize): void {
  const text = borrowScratch(u32(end - at));
  let to = text;
  while (at < end) {
    const byte = load<u8>(at);
    if (byte != BACKSLASH || load<u8>(at + 1) != LETTER_U) {
      store<u8>(to++, byte == BACKSLASH ? escapedByte(load<u8>(++at)) : byte);
      at++;
      continue;
    }
    const codePoint = escapedCodePoint(at, end);
    at += escapeBytes(codePoint);
    to = writeUtf8(to, codePoint);
  }
  keepScratch(to);
  setSpan(column, row, text, to);
}
