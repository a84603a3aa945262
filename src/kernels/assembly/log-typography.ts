// A log that was copied from a page or a document has no-break spaces and long dashes for plain ones, and Java writes a
// narrow space before AM and PM. A line is cut in a copy that has plain ones, and its message is then taken as written.
import { copy, findEither, MINUS, NARROW_SPACE, NO_BREAK_SPACE, setSpan, SPACE, spanAt, THREE_BYTES } from "./bytes";
import { borrowScratch, keepScratch } from "./scratch";

// Their bytes in UTF-8, the first lowest.
const EN_DASH: u32 = 0x9380e2;
const EM_DASH: u32 = 0x9480e2;

/** The stamp and the level are in so many bytes at the start of a line. A kernel may read as far past any text. */
const HEAD_BYTES: u32 = 128;

/** The length of the space or dash at `at`, or 0 if none stands there. */
// @inline
function markBytes(at: usize, headEnd: usize): u32 {
  if (at + 2 <= headEnd && load<u16>(at) == NO_BREAK_SPACE) return 2;
  const three = load<u32>(at) & THREE_BYTES;
  if (at + 4 >= headEnd) return 0;
  // A dash that is part of a word parts no fields.
  const isLone = load<u8>(at, 3) == SPACE || load<u16>(at, 3) == NO_BREAK_SPACE;
  return three == NARROW_SPACE || (isLone && (three == EN_DASH || three == EM_DASH)) ? 3 : 0;
}

// @inline
function findMark(at: usize, headEnd: usize): usize {
  while ((at = findEither(at, headEnd, u8(NO_BREAK_SPACE), u8(NARROW_SPACE))) < headEnd && !markBytes(at, headEnd))
    at++;
  return at;
}

/** The first bytes of the marks differ in this bit alone. */
const LEAD_BIT: u8 = 0x20;

/** It has no branch that depends on the line, and so may look past a short line's end. */
// @inline
function mayHaveMark(start: usize): bool {
  let hits = i8x16.splat(0);
  for (let offset: u32 = 0; offset < HEAD_BYTES; offset += 16) {
    const folded = v128.or(v128.load(start + offset), i8x16.splat(LEAD_BIT));
    hits = v128.or(hits, i8x16.eq(folded, i8x16.splat(i8(NARROW_SPACE))));
  }
  return v128.any_true(hits);
}

/** Points each cell that has such a mark in its head at a plain copy, in scratch memory. Returns whether any has. */
export function plainHeads(column: usize, count: u32): bool {
  let hasCopied = false;
  for (let row: u32 = 0; row < count; row++) {
    let at = spanAt(column, row).start;
    const end = at + spanAt(column, row).length;
    if (!mayHaveMark(at)) continue;
    const headEnd = min(end, at + HEAD_BYTES);
    let mark = findMark(at, headEnd);
    if (mark == headEnd) continue;
    const text = borrowScratch(u32(end - at));
    let to = text;
    for (; mark < headEnd; mark = findMark(at, headEnd)) {
      const three = load<u32>(mark) & THREE_BYTES;
      to = copy(to, at, u32(mark - at));
      store<u8>(to++, three == EN_DASH || three == EM_DASH ? MINUS : SPACE);
      at = mark + markBytes(mark, headEnd);
    }
    to = copy(to, at, u32(end - at));
    keepScratch(to);
    setSpan(column, row, text, to);
    hasCopied = true;
  }
  return hasCopied;
}

/** Each message that is the end of a plain copy becomes the same end of the cell that was copied. */
export function messagesAsWritten(messages: usize, copies: usize, written: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    const plain = spanAt(copies, row);
    let at = spanAt(written, row).start;
    const end = at + spanAt(written, row).length;
    const headEnd = min(end, at + HEAD_BYTES);
    let left = spanAt(messages, row).start - plain.start;
    if (plain.start == at || left > plain.length) continue;
    for (; left > 0; left--) at += max(1, markBytes(at, headEnd));
    setSpan(messages, row, at, end);
  }
}
