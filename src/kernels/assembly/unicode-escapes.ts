// Escapes of the form \uXXXX, as JSON and logfmt have them.
import { BACKSLASH, isDigit, LETTER_A, LOWER_CASE_BIT, ZERO } from "./bytes";

export const LETTER_U: u32 = 117;
const REPLACEMENT_CHARACTER: u32 = 0xfffd;
const ESCAPE_BYTES: u32 = 6;

/** The value of four hexadecimal digits, or -1. */
export function hex4(at: usize): i32 {
  let value = 0;
  for (let index: u32 = 0; index < 4; index++) {
    const byte: u32 = load<u8>(at + index);
    const letter = (byte | LOWER_CASE_BIT) - LETTER_A;
    if (!isDigit(byte) && letter >= 6) return -1;
    value = (value << 4) | i32(isDigit(byte) ? byte - ZERO : letter + 10);
  }
  return value;
}

/** The UTF-16 unit that an escape at `at` stands for, or -1 if there is no such escape. */
export function escapedUnit(at: usize, end: usize): i32 {
  return at + ESCAPE_BYTES <= end && load<u8>(at) == BACKSLASH && load<u8>(at + 1) == LETTER_U ? hex4(at + 2) : -1;
}

/** Reads the escape at `at`, and the next one too if they are a surrogate pair. Half a pair becomes U+FFFD. */
export function escapedCodePoint(at: usize, end: usize): u32 {
  const unit = u32(hex4(at + 2));
  if (unit >> 11 != 0xd800 >> 11) return unit;
  const low = u32(escapedUnit(at + ESCAPE_BYTES, end));
  const isPair = unit < 0xdc00 && low >> 10 == 0xdc00 >> 10;
  return isPair ? 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff) : REPLACEMENT_CHARACTER;
}

/** How many bytes the escapes of a code point take. */
// @inline
export function escapeBytes(codePoint: u32): u32 {
  return codePoint > 0xffff ? 2 * ESCAPE_BYTES : ESCAPE_BYTES;
}

export function writeUtf8(to: usize, codePoint: u32): usize {
  const following: u32 = u32(codePoint >= 0x80) + u32(codePoint >= 0x800) + u32(codePoint >= 0x10000);
  store<u8>(to++, following == 0 ? codePoint : (0xff80 >> following) | (codePoint >> (6 * following)));
  for (let left = following; left > 0; left--) store<u8>(to++, 0x80 | ((codePoint >> (6 * left - 6)) & 0x3f));
  return to;
}
