// Word counting in two passes: fold a text so that only words and spaces are left, then list its words.
import { listBits, mask64 } from "./bits";
import { CR, LETTER_A, LETTER_COUNT, LOWER_CASE_BIT, SPACE, TAB, ZERO } from "./bytes";
import { foldCodePoint } from "./host";
import { outcome } from "./outcome";
import { codePointAt, sequenceLength } from "./utf8";

const APOSTROPHE: u32 = 0x27;
const CURLY_APOSTROPHE: u32 = 0x2019;

// @inline
function within(bytes: v128, first: u8, count: u8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

// @inline
function whiteSpace(bytes: v128): v128 {
  return v128.or(i8x16.eq(bytes, i8x16.splat(SPACE)), within(bytes, TAB, CR - TAB + 1));
}

// @inline
function lowerCased(bytes: v128): v128 {
  return v128.or(bytes, i8x16.splat(LOWER_CASE_BIT));
}

// @inline
function alphanumeric(bytes: v128): v128 {
  return v128.or(within(bytes, ZERO, 10), within(lowerCased(bytes), LETTER_A, LETTER_COUNT));
}

/** For each set of bytes to keep among eight, the shuffle that moves them to the front, and how many they are. */
const PACKING: usize = memory.data(256 * 8 + 16, 16);
const PACKED_LENGTH: usize = memory.data(256);

for (let kept: u32 = 0; kept < 256; kept++) {
  let to = PACKING + kept * 8;
  for (let rest = kept; rest != 0; rest &= rest - 1) store<u8>(to++, ctz(rest));
  store<u8>(PACKED_LENGTH + kept, popcnt(kept));
}

/** Each `fold` function returns the end of what it wrote. This one deletes all but a-z, 0-9 and white space. */
export function foldAscii(to: usize, at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const inWord = alphanumeric(bytes);
    const folded = v128.bitselect(lowerCased(bytes), i8x16.splat(SPACE), inWord);
    let kept = u32(i8x16.bitmask(v128.or(inWord, whiteSpace(bytes))));
    if (end - at < 16) kept &= (1 << u32(end - at)) - 1;
    const low = kept & 0xff;
    const high = kept >> 8;
    v128.store(to, i8x16.swizzle(folded, v128.load(PACKING + low * 8)));
    to += load<u8>(PACKED_LENGTH + low);
    v128.store(to, i8x16.swizzle(folded, i8x16.add(v128.load(PACKING + high * 8), i8x16.splat(8))));
    to += load<u8>(PACKED_LENGTH + high);
  }
  return to;
}

export function foldRaw(to: usize, at: usize, end: usize): usize {
  const length = end - at;
  for (let done: usize = 0; done < length; done += 16) {
    const bytes = v128.load(at + done);
    v128.store(to + done, v128.bitselect(i8x16.splat(SPACE), bytes, whiteSpace(bytes)));
  }
  return to + length;
}

// @inline
function folding(foldings: usize, codePoint: u32): u32 {
  const known = load<u32>(foldings + (codePoint << 2));
  if (known != 0) return known;
  const folded = foldCodePoint(codePoint);
  store<u32>(foldings + (codePoint << 2), folded);
  return folded;
}

/**
 * Keeps the letters, marks and digits of valid UTF-8, lower-cased, and apostrophes between them. The text may grow
 * by half. `foldings` is a zeroed cache of four bytes for each code point. A space must lie before `to`.
 */
export function foldUnicode(to: usize, at: usize, end: usize, foldings: usize): usize {
  while (at < end) {
    const bytes = v128.load(at);
    v128.store(to, v128.bitselect(lowerCased(bytes), i8x16.splat(SPACE), alphanumeric(bytes)));
    const special = v128.or(i8x16.lt_s(bytes, i8x16.splat(0)), i8x16.eq(bytes, i8x16.splat(i8(APOSTROPHE))));
    if (!v128.any_true(special) && at + 16 <= end) {
      at += 16;
      to += 16;
      continue;
    }
    const plain = min<u32>(ctz(i8x16.bitmask(special) | 0x10000), u32(end - at));
    at += plain;
    to += plain;
    while (at < end && (load<u8>(at) >= 0x80 || load<u8>(at) == APOSTROPHE)) {
      const codePoint = codePointAt(at);
      const next = at + sequenceLength(load<u8>(at));
      let folded = folding(foldings, codePoint);
      if (codePoint == APOSTROPHE || codePoint == CURLY_APOSTROPHE) {
        const inside = load<u8>(to - 1) != SPACE && next < end && folding(foldings, codePointAt(next)) != SPACE;
        if (inside) folded = load<u32>(at) & (codePoint == APOSTROPHE ? 0xff : 0xffffff);
      }
      store<u32>(to, folded);
      to += 4 - (clz(folded) >> 3);
      at = next;
    }
  }
  return to;
}

// @inline
function spaces(at: usize): v128 {
  return i8x16.eq(v128.load(at), i8x16.splat(SPACE));
}

/**
 * Lists the words of a folded text that 64 spaces follow: about `most` of them, and never over 64 more.
 * `outcome.listedEnd` says where to go on.
 */
export function listWords(at: usize, end: usize, words: usize, most: u32): u32 {
  // First the places where a word begins or ends, which alternate just as the two halves of a span do.
  let edges = words;
  let inWord: u64 = 0;
  for (; at <= end && edges < words + most * 8; at += 64) {
    const letters = ~mask64(spaces(at), spaces(at + 16), spaces(at + 32), spaces(at + 48));
    edges = listBits(edges, at, letters ^ ((letters << 1) | inWord));
    inWord = letters >> 63;
  }
  const count = u32(edges - words) >> 3;
  outcome.listedEnd = inWord ? load<u32>(edges - 4) : at;
  // An end less its start is a length.
  for (let pair = words; pair < edges; pair += 16) {
    const places = v128.load(pair);
    v128.store(pair, i32x4.sub(places, i64x2.shl(places, 32)));
  }
  return count;
}
