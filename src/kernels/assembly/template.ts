// Lines that follow a template of values and fixed text, as access logs and key-value lines do.
//
// The template is a list of placeholders. Each is cut from many rows before the next is looked at.
import { mask64 } from "./bits";
import {
  BACKSLASH,
  findEither,
  isDigit,
  maskOfFirst,
  MINUS,
  nonDigits,
  sameBytes,
  setSpan,
  spanAt,
  zeroBytes,
} from "./bytes";
import { BAD, DROP, judge, RECORDS, UNWANTED } from "./rows";

/** The value is in quotes, so a backslash hides the byte after it. */
export const QUOTED: u32 = 1;
/** The value is digits, or a dash. */
export const DIGITS_ONLY: u32 = 2;
/** A dash is a missing value. */
export const DASH_IS_MISSING: u32 = 4;
/** The line may end within this value. */
export const MAY_END: u32 = 8;
/** The value is empty: the placeholder stands for the text that opens the line. */
export const OPENING: u32 = 16;

/** How many bytes a search looks at in one go: a 64-bit word, a vector, or four vectors. */
const WORD_WIDTH: u32 = 8;
const VECTOR_WIDTH: u32 = 16;
const WIDEST: u32 = 64;
/** No word equals this once a mask of zeros is applied. */
const NEVER_MATCHES: u64 = 1;

/** A value and the fixed text that ends it. With no such text, the value is the rest of the line. */
@unmanaged
export class Placeholder {
  column: usize;
  flags: u32;
  text: usize;
  textLength: u32;
}

/** Where the placeholder's text first occurs, or `end`. This is the slow search that handles every case. */
function findText(at: usize, end: usize, placeholder: Placeholder): usize {
  const length = placeholder.textLength;
  if (length == 0) return end;
  const first = load<u8>(placeholder.text);
  while (at < end) {
    at = findEither(at, end, first, placeholder.flags & QUOTED ? BACKSLASH : first);
    if (at + length > end) break;
    if (sameBytes(at, placeholder.text, length)) return at;
    // If the stop was not the text, it was a backslash, which hides the next byte.
    at += load<u8>(at) == first ? 1 : 2;
  }
  return end;
}

/** From 1 to 8 bytes. Less 1, a length of 0 wraps round to the largest number, so one comparison does. */
// @inline
function fitsWord(length: u32): bool {
  return length - 1 < WORD_WIDTH;
}

// @inline
function allDigits(at: usize, end: usize): bool {
  const length = u32(end - at);
  // The shift drops the bytes past the end.
  if (fitsWord(length)) return nonDigits(load<u64>(at)) << (64 - 8 * length) == 0;
  while (at < end && isDigit(load<u8>(at))) at++;
  return at == end && length != 0;
}

/** Rows go through the placeholders this many at a time, so that they stay in the nearest cache. */
const STRIDE: u32 = 128;
/** For each row of a stride, where what is left of it begins and ends. Both are 0 once the row has ended. */
const RESTS: usize = memory.data(STRIDE * 8, 16);
/** The flags that `checkValue` acts on. */
const CHECKED = DIGITS_ONLY | DASH_IS_MISSING | OPENING;

// @inline
function stopsIn(at: usize, first: v128, escape: v128): v128 {
  const bytes = v128.load(at);
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, escape));
}

/**
 * How many of the next `width` bytes come before a stop, which is the text's first byte or `escape`. `firsts` and
 * `first` repeat that byte. WORD_WIDTH does not look for `escape`, so it is not for quoted values.
 */
// @inline
function bytesBeforeStop(at: usize, width: u32, firsts: u64, first: v128, escape: v128): u32 {
  if (width == WORD_WIDTH) return u32(ctz(zeroBytes(load<u64>(at) ^ firsts))) >> 3;
  const a = stopsIn(at, first, escape);
  // The added bit makes the count `width` where there is no stop.
  if (width == VECTOR_WIDTH) return ctz(i8x16.bitmask(a) | (1 << VECTOR_WIDTH));
  const b = stopsIn(at + 16, first, escape);
  return u32(ctz(mask64(a, b, stopsIn(at + 32, first, escape), stopsIn(at + 48, first, escape))));
}

/** The narrowest search that passes a value like the first row's in one go. */
// @inline
function searchWidth(placeholder: Placeholder): u32 {
  const at = load<usize>(RESTS);
  const length = findText(at, load<usize>(RESTS, 4), placeholder) - at;
  return length >= VECTOR_WIDTH
    ? WIDEST
    : length >= WORD_WIDTH || placeholder.flags & QUOTED
      ? VECTOR_WIDTH
      : WORD_WIDTH;
}

/** Judges a value that breaks its flags. Returns where it ends: at its start, if it is a dash for a missing value. */
// @inline
function checkValue(flags: u32, at: usize, stop: usize, row: u32): usize {
  const dash = u32(stop - at == 1) & u32(load<u8>(at) == MINUS);
  if (flags & DIGITS_ONLY ? !(dash | u32(allDigits(at, stop))) : (flags & OPENING) != 0 && stop != at) judge(row, BAD);
  return flags & DASH_IS_MISSING ? stop - dash : stop;
}

/**
 * Cuts one placeholder's value from many rows. Their searches don't depend on each other, so the processor overlaps
 * them, and the branches on the flags go the same way for each.
 */
function cutValues(placeholder: Placeholder, firstRow: u32, count: u32): void {
  const flags = placeholder.flags;
  const length = placeholder.textLength;
  const cells = placeholder.column == UNWANTED ? 0 : placeholder.column + (firstRow << 3);
  const first = v128.load8_splat(placeholder.text);
  const firsts = i64x2.extract_lane(first, 0);
  // Outside quotes the first byte stands in for the backslash, so the search needs no branch.
  const escape = flags & QUOTED ? i8x16.splat(BACKSLASH) : first;
  const width = searchWidth(placeholder);
  // The first stop nearly always begins the text, which one masked comparison confirms. A text that is empty or
  // longer than a word always fails that comparison, and so goes to `findText`.
  const isShort = fitsWord(length);
  const mask = isShort ? load<u64>(maskOfFirst(length)) : 0;
  const text = isShort ? load<u64>(placeholder.text) & mask : NEVER_MATCHES;
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const rest = load<u64>(RESTS + offset);
    const at = usize(rest);
    const end = usize(rest >> 32);
    let passed = bytesBeforeStop(at, width, firsts, first, escape);
    let stop = at + passed;
    while (passed == width) {
      if (stop >= end) break;
      stop += passed = bytesBeforeStop(stop, width, firsts, first, escape);
    }
    if ((load<u64>(stop) & mask) == text && stop + length <= end) store<usize>(RESTS + offset, stop + length);
    else {
      // The row ended at an earlier placeholder.
      if (at == 0) continue;
      stop = findText(at, end, placeholder);
      // Adding to the whole word moves the start, which is its low half, and leaves the end.
      store<u64>(RESTS + offset, stop == end ? 0 : rest + (stop + length - at));
      if (stop == end && !(flags & MAY_END)) judge(firstRow + (offset >> 3), BAD);
    }
    if (flags & CHECKED) stop = checkValue(flags, at, stop, firstRow + (offset >> 3));
    if (cells) setSpan(cells + offset, 0, at, stop);
  }
}

/** The wanted columns must be cleared beforehand. */
export function scanTemplate(count: u32, placeholders: usize, placeholderCount: u32, dropsBlank: bool): void {
  const placeholdersEnd = placeholders + placeholderCount * offsetof<Placeholder>();
  for (let first: u32 = 0; first < count; first += STRIDE) {
    const stride = min(STRIDE, count - first);
    for (let offset: u32 = 0; offset < stride << 3; offset += 16) {
      const spans = v128.load(RECORDS + (first << 3) + offset);
      // Turns two spans at once from start and length into start and end, by adding each start to the lane after it.
      v128.store(RESTS + offset, i32x4.add(spans, i64x2.shl(spans, 32)));
    }
    for (let placeholder = placeholders; placeholder < placeholdersEnd; placeholder += offsetof<Placeholder>())
      cutValues(changetype<Placeholder>(placeholder), first, stride);
  }
  for (let row: u32 = 0; row < count; row++) if (spanAt(RECORDS, row).length == 0 && dropsBlank) judge(row, DROP);
}
