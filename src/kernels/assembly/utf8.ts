// Text that is known to be valid UTF-8.
import { spanAt } from "./bytes";

// @inline
export function sequenceLength(lead: u32): u32 {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

// @inline
export function codePointAt(at: usize): u32 {
  const bytes = load<u32>(at);
  const lead = bytes & 0xff;
  if (lead < 0x80) return lead;
  const second = (bytes >> 8) & 0x3f;
  if (lead < 0xe0) return ((lead & 0x1f) << 6) | second;
  const third = (bytes >> 16) & 0x3f;
  if (lead < 0xf0) return ((lead & 0x0f) << 12) | (second << 6) | third;
  return ((lead & 0x07) << 18) | (second << 12) | (third << 6) | ((bytes >> 24) & 0x3f);
}

// @inline
function copyIfAscii(to: usize, from: usize, length: u32): bool {
  for (let done: u32 = 0; done < length; done += 16) {
    const bytes = v128.load(from + done);
    v128.store(to + done, bytes);
    const high = i8x16.lt_s(bytes, i8x16.splat(0));
    if (v128.any_true(high)) return done + ctz(i8x16.bitmask(high)) >= length;
  }
  return true;
}

function writeUtf16(to: usize, at: usize, end: usize): usize {
  while (at < end) {
    const word = load<u64>(at);
    if ((word & 0x8080808080808080) == 0 && at + 8 <= end) {
      v128.store(to, v128.load8x8_u(at));
      to += 16;
      at += 8;
      continue;
    }
    let codePoint = codePointAt(at);
    at += sequenceLength(u8(word));
    if (codePoint >= 0x10000) {
      store<u16>(to, 0xd7c0 + (codePoint >> 10));
      to += 2;
      codePoint = 0xdc00 | (codePoint & 0x3ff);
    }
    store<u16>(to, codePoint);
    to += 2;
  }
  return to;
}

/**
 * Joins a column's cells into two texts, so that two decoder calls and a slice per cell make all its strings:
 * the ASCII cells at `narrow`, the others as UTF-16 at `wide`. `bounds` gets each cell's start and end in
 * characters, the start inverted for a wide one, and then the lengths of both texts.
 */
export function gatherTexts(column: usize, count: u32, narrow: usize, wide: usize, bounds: usize): void {
  let narrowLength: u32 = 0;
  let wideLength: u32 = 0;
  for (let row: u32 = 0; row < count; row++, bounds += 8) {
    const cell = spanAt(column, row);
    if (copyIfAscii(narrow + narrowLength, cell.start, cell.length)) {
      store<u32>(bounds, narrowLength);
      narrowLength += cell.length;
      store<u32>(bounds, narrowLength, 4);
    } else {
      store<u32>(bounds, ~wideLength);
      wideLength = u32(writeUtf16(wide + 2 * wideLength, cell.start, cell.start + cell.length) - wide) >> 1;
      store<u32>(bounds, wideLength, 4);
    }
  }
  store<u32>(bounds, narrowLength);
  store<u32>(bounds, wideLength, 4);
}
