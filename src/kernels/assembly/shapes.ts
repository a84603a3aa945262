// The shape of a message: its first line, with <*> for each word that is plainly a value.
//
// A word is made of plain bytes (ASCII letters, digits, _ - + % $) and joints (dots and slashes). Here \ and @ count as
// slashes, and a dot belongs to a word only before one of the others. A word is a value if it has a digit or two joints,
// or begins with a slash and goes on. But the name of an exception stays, and so does a key: it begins with a letter,
// and = or =" and a word follow.
//
// The lines of a batch are gathered into one text, whose values are found 64 bytes at a time.
import { listBits, mask64 } from "./bits";
import { copy, CR, DOT, EQUALS, isLetter, lesser, LF, QUOTE, setSpan, spanAt, WINDOW_BYTES } from "./bytes";
import { BATCH_ROWS } from "./rows";
import { borrowScratch, keepScratch } from "./scratch";

/** No more of a line is read. If it goes on, its shape ends as if a value followed. */
export const MAX_SHAPED_BYTES: u32 = 2048;

// Texts, as little-endian numbers.
const WILDCARD: u32 = 0x3e2a3c; // <*>
const WILDCARD_BYTES: u32 = 3;
const CUT_MARK: u16 = 0x3020; // A space and a digit
const LINE_END: u16 = 0x0a20; // A space and a line feed
const MARK_BYTES: u32 = 2;
const XCEPTION: u64 = 0x6e6f697470656378;
const ERROR: u64 = 0x726f727245;
const BITS_BEFORE_ERROR: u64 = 24;

// A byte's classes are the bits that the entries for its two halves have in common.
//
//   0x01 digits   0x02 A-O a-o   0x04 P-Z p-z   0x08 $ % + -   0x10 _   0x20 . /   0x40 backslash   0x80 @
const BY_LOW_HALF = memory.data<u8>(
  [0x85, 0x07, 0x07, 0x07, 0x0f, 0x0f, 0x07, 0x07, 0x07, 0x07, 0x06, 0x0a, 0x42, 0x0a, 0x22, 0x32],
  16,
);
const BY_HIGH_HALF = memory.data<u8>([0, 0, 0x28, 0x01, 0x82, 0x54, 0x02, 0x04, 0, 0, 0, 0, 0, 0, 0, 0], 16);
const DIGIT: u8 = 0x01;
const PLAIN: u8 = 0x1f;
const JOINT: u8 = 0xe0;

const CONTINUATION_BITS: u8 = 0b10;
const MOST_CONTINUATIONS: u32 = 3;

/** A stop is the end of a value, or a line feed. They are listed for so many bytes at once. */
const STRETCH_BYTES: u32 = 32 * WINDOW_BYTES;
const STOPS = memory.data(sizeof<u32>() * (STRETCH_BYTES + WINDOW_BYTES), 16);
/** Where each shape begins, and where one more would. */
const STARTS = memory.data(sizeof<u32>() * (BATCH_ROWS + 2), 16);
/** Of the 64 bits that are loaded to look back from a place, so many are sure to lie before it. */
const SURE_BITS: u32 = 56;

/** What a window leaves for the next, each 0 or 1. */
let inWord: u64 = 0;
let afterFirstSlash: u64 = 0;
let afterJoint: u64 = 0;
let inValue: u64 = 0;

// @inline
function classesOf(bytes: v128): v128 {
  const low = i8x16.swizzle(v128.load(BY_LOW_HALF), v128.and(bytes, i8x16.splat(0x0f)));
  return v128.and(low, i8x16.swizzle(v128.load(BY_HIGH_HALF), i8x16.shr_u(bytes, 4)));
}

// @inline
function having(classes: v128, wanted: u8): v128 {
  return i8x16.ne(v128.and(classes, i8x16.splat(i8(wanted))), i8x16.splat(0));
}

/** Digits, dots and line feeds. The other two masks tell them apart, which saves making two more. */
// @inline
function special(bytes: v128, classes: v128): v128 {
  return v128.or(having(classes, DIGIT), v128.or(i8x16.eq(bytes, i8x16.splat(DOT)), i8x16.eq(bytes, i8x16.splat(LF))));
}

/** Whether the byte belongs to a word whatever follows it. */
// @inline
function isSureInWord(byte: u32): bool {
  return (load<u8>(BY_LOW_HALF + (byte & 15)) & load<u8>(BY_HIGH_HALF + (byte >> 4))) != 0 && byte != DOT;
}

/** Of `words + marks + carry`, where the marks lie in the words: whether the sum overflows. */
// @inline
function carryOf(words: u64, marks: u64, sum: u64): u64 {
  return (marks | (words & ~sum)) >> 63;
}

/** Stores a bit for each byte of a word in the window, and returns the window's stops. */
// @inline
function stopsIn(at: usize, wordBits: usize): u64 {
  const a = v128.load(at);
  const b = v128.load(at, 16);
  const c = v128.load(at, 32);
  const d = v128.load(at, 48);
  const ofA = classesOf(a);
  const ofB = classesOf(b);
  const ofC = classesOf(c);
  const ofD = classesOf(d);
  const plain = mask64(having(ofA, PLAIN), having(ofB, PLAIN), having(ofC, PLAIN), having(ofD, PLAIN));
  const joints = mask64(having(ofA, JOINT), having(ofB, JOINT), having(ofC, JOINT), having(ofD, JOINT));
  const specials = mask64(special(a, ofA), special(b, ofB), special(c, ofC), special(d, ofD));

  const slashes = joints & ~specials;
  const beforeSure = ((plain | slashes) >> 1) | (u64(isSureInWord(load<u8>(at, WINDOW_BYTES))) << 63);
  const innerJoints = slashes | (joints & beforeSure);
  const words = plain | innerJoints;
  const firstSlashes = slashes & ~((words << 1) | inWord);
  // Adding a word's marks to its bits carries from the first mark to the word's end. It leaves the later marks set.
  const jointSum = words + innerJoints + afterJoint;
  const marks = (plain & specials) | (jointSum & innerJoints) | (((firstSlashes << 1) | afterFirstSlash) & words);
  const markSum = words + marks + inValue;

  store<u64>(wordBits, words);
  inWord = words >> 63;
  afterFirstSlash = firstSlashes >> 63;
  afterJoint = carryOf(words, innerJoints, jointSum);
  inValue = carryOf(words, marks, markSum);
  return (markSum & ~words) | (specials & ~plain & ~joints);
}

/** How many bits are set right before the one at `place`. Eight bytes of zeros lie before the bitmap. */
// @inline
function onesBefore(bitmap: usize, place: u32): u32 {
  let from = place;
  let ones: u32;
  while ((ones = u32(clz(~(load<u64>(bitmap + (from >> 3) - 7) << (8 - (from & 7)))))) >= SURE_BITS) from -= SURE_BITS;
  return place - from + ones;
}

// @inline
function stays(start: usize, end: usize): bool {
  const ending = load<u64>(end - 8);
  if (ending == XCEPTION || ending >> BITS_BEFORE_ERROR == ERROR) return true;
  if (load<u8>(end) != EQUALS || !isLetter(load<u8>(start))) return false;
  return isSureInWord(load<u8>(end + (load<u8>(end, 1) == QUOTE ? 2 : 1)));
}

// @inline
function copyWindow(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

// @inline
function lineEndsAt(at: usize): v128 {
  const bytes = v128.load(at);
  return v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR)));
}

/** Copies a whole window, and returns how many of its bytes come before a line end. */
// @inline
function copyUpToLineEnd(to: usize, from: usize): u32 {
  const ends = mask64(lineEndsAt(from), lineEndsAt(from + 16), lineEndsAt(from + 32), lineEndsAt(from + 48));
  copyWindow(to, from);
  return u32(ctz(ends));
}

/** Copies the first lines, each with LINE_END after it. Returns their end. */
function gatherLines(to: usize, texts: usize, count: u32): usize {
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(texts, row).start;
    const most = lesser(spanAt(texts, row).length, MAX_SHAPED_BYTES + 1);
    let length: u32 = 0;
    let passed: u32;
    do length += passed = copyUpToLineEnd(to + length, start + length);
    while (passed == WINDOW_BYTES && length < most);
    length = lesser(length, most);
    if (length <= MAX_SHAPED_BYTES) to += length;
    else {
      // The cut falls before a character of UTF-8, not within it.
      to += MAX_SHAPED_BYTES;
      for (let left = MOST_CONTINUATIONS; left > 0 && load<u8>(to) >> 6 == CONTINUATION_BITS; left--) to--;
      store<u16>(to, CUT_MARK);
      to += MARK_BYTES;
    }
    store<u16>(to, LINE_END);
    to += MARK_BYTES;
  }
  return to;
}

/** Fills `shapes` with the shape of each cell of `texts`, in scratch. */
export function maskValues(texts: usize, count: u32, shapes: usize): void {
  let mostBytes = 2 * WINDOW_BYTES; // For reading and writing past the ends.
  for (let row: u32 = 0; row < count; row++)
    mostBytes += min(spanAt(texts, row).length, MAX_SHAPED_BYTES) + 2 * MARK_BYTES;
  // The shapes, which may be twice as long as the lines, then the bitmap, then the lines.
  let to = borrowScratch(3 * mostBytes + (mostBytes >> 3) + 2 * sizeof<u64>());
  const wordBits = to + 2 * mostBytes + sizeof<u64>();
  const text = wordBits + (mostBytes >> 3) + sizeof<u64>();
  store<u64>(wordBits - sizeof<u64>(), 0);
  store<u64>(text - sizeof<u64>(), 0);
  const end = gatherLines(text, texts, count);
  memory.fill(end, 0, WINDOW_BYTES + 1);

  inWord = afterFirstSlash = afterJoint = inValue = 0;
  store<usize>(STARTS, to);
  let nextStart = STARTS + sizeof<u32>();
  let copied = text;
  for (let at = text; at < end;) {
    let stopsEnd = STOPS;
    for (const stretchEnd = min(end, at + STRETCH_BYTES); at < stretchEnd; at += WINDOW_BYTES)
      stopsEnd = listBits(stopsEnd, at, stopsIn(at, wordBits + ((at - text) >> 3)));
    // Values and line feeds take turns in no order, so the same code serves both without a branch.
    for (let listed = STOPS; listed < stopsEnd; listed += sizeof<u32>()) {
      const stop = load<usize>(listed);
      const start = stop - onesBefore(wordBits, u32(stop - text));
      if (stays(start, stop)) continue;
      const endsLine = u32(start == stop);
      const length = u32(start - copied);
      copyWindow(to, copied);
      if (length > WINDOW_BYTES) copy(to, copied, length);
      to += length;
      store<u32>(to, WILDCARD);
      to += WILDCARD_BYTES & (endsLine - 1);
      copied = stop + endsLine;
      store<usize>(nextStart, to);
      nextStart += endsLine << 2;
    }
  }
  // Each shape is followed by the space of its LINE_END.
  for (let row: u32 = 0; row < count; row++)
    setSpan(shapes, row, load<usize>(STARTS + (row << 2)), load<usize>(STARTS + (row << 2), sizeof<u32>()) - 1);
  keepScratch(to);
}
