// Looks for a few named fields in log messages, without parsing the others.
//
// A clue is a `{`, or the `=` after a wanted key. Most clues belong to a simple pair, whose value is taken on the spot.
// Otherwise the stretch from the first clue to the last is parsed.
import { mask64 } from "./bits";
import { EQUALS, lesser, LF, sameBytes, setSpan, Span, spanAt, VECTOR_BYTES, WINDOW_BYTES } from "./bytes";
import { entriesOf, OPEN_CURLY } from "./log-marks";
import { findMessageField, isInKey, isOneObject, withoutReturn } from "./message-fields";
import { BATCH_ROWS } from "./rows";
import { findAnyQuote, opensWord, passSimpleQuotes, takeSimplePair } from "./simple-pairs";

/** A key, which has only bytes that `isInKey`, and the column for its values. */
@unmanaged
export class WantedKey {
  name: usize;
  length: u32;
  column: usize;
}

/** A message whose clues need parsing. */
@unmanaged
class Stretch {
  row: u32;
  firstClue: usize;
  lastClue: usize;
  /** The end of its first line, which may have a CR before it. */
  end: usize;
}

const STRETCHES: usize = memory.data(BATCH_ROWS * offsetof<Stretch>(), 16);
/** A column of two rows, for the pair that `parseStretch` is at. */
const PAIR: usize = memory.data(2 * offsetof<Span>(), 8);
/** A table for `entriesOf`, with all ones for the last byte of each wanted key. */
const KEY_ENDINGS: usize = memory.data(VECTOR_BYTES, 16);

/** All ones for each of the next 16 bytes that is a line feed or may be a clue. */
// @inline
function hitsAt(at: usize, endings: v128): v128 {
  const bytes = v128.load(at);
  const assigns = v128.and(i8x16.eq(bytes, i8x16.splat(EQUALS)), entriesOf(v128.load(at - 1), endings));
  return v128.or(assigns, v128.or(i8x16.eq(bytes, i8x16.splat(OPEN_CURLY)), i8x16.eq(bytes, i8x16.splat(LF))));
}

// @inline
function hitsInWindow(at: usize, end: usize, endings: v128): u64 {
  const hits = mask64(
    hitsAt(at, endings),
    hitsAt(at + 16, endings),
    hitsAt(at + 32, endings),
    hitsAt(at + 48, endings),
  );
  return hits & (u64.MAX_VALUE >> u64(WINDOW_BYTES - lesser(u32(end - at), WINDOW_BYTES)));
}

/** The WantedKey that is all of the key before `equals`, or `keysEnd`. */
// @inline
function keyBefore(start: usize, equals: usize, key: usize, keysEnd: usize): usize {
  for (; key < keysEnd; key += offsetof<WantedKey>()) {
    const length = changetype<WantedKey>(key).length;
    if (length > equals - start || !sameBytes(equals - length, changetype<WantedKey>(key).name, length)) continue;
    if (equals - length == start || !isInKey(load<u8>(equals - length - 1))) break;
  }
  return key;
}

/** Takes the values that need no parsing, and lists the other messages in STRETCHES. Returns that list's end. */
function followClues(messages: usize, count: u32, keys: usize, keysEnd: usize, objects: usize): usize {
  const endings = v128.load(KEY_ENDINGS);
  let listEnd = STRETCHES;
  for (let row: u32 = 0; row < count; row++) {
    const start = spanAt(messages, row).start;
    let end = start + spanAt(messages, row).length;
    if (isOneObject(start, end)) {
      setSpan(objects, row, start, end);
      continue;
    }
    const stretch = changetype<Stretch>(listEnd);
    let hasStretch = false;
    let passed = start;
    for (let window = start; window < end; window += WINDOW_BYTES) {
      for (let hits = hitsInWindow(window, end, endings); hits != 0; hits &= hits - 1) {
        const at = window + usize(ctz(hits));
        if (load<u8>(at) == LF) {
          end = at;
          break;
        }
        if (load<u8>(at) == EQUALS) {
          const key = keyBefore(start, at, keys, keysEnd);
          if (key == keysEnd) continue;
          const wanted = changetype<WantedKey>(key);
          if (!hasStretch && opensWord(start, at - wanted.length)) {
            passed = passSimpleQuotes(start, passed, at, end);
            const isInQuotes = passed > at;
            if (isInQuotes || (passed == at && takeSimplePair(wanted.column, row, at + 1, end))) continue;
          }
        }
        if (!hasStretch) stretch.firstClue = at;
        hasStretch = true;
        stretch.lastClue = at;
      }
    }
    stretch.row = row;
    stretch.end = end;
    listEnd += u32(hasStretch) * offsetof<Stretch>();
  }
  return listEnd;
}

// @inline
function parseStretch(stretch: Stretch, start: usize, keys: usize, keysEnd: usize, objects: usize): void {
  const end = withoutReturn(start, stretch.end);
  const found = spanAt(PAIR, 0);
  // Only a value in quotes goes on past a blank, so the words before the first quote or clue change nothing.
  let at = findAnyQuote(start, stretch.firstClue);
  while (!opensWord(start, at)) at--;
  while (at <= stretch.lastClue && (at = findMessageField(at, end, PAIR)) != 0) {
    const key = keyBefore(found.start, found.start + found.length, keys, keysEnd);
    const column = found.length == 0 ? objects : key < keysEnd ? changetype<WantedKey>(key).column : 0;
    if (column) store<u64>(column + (stretch.row << 3), load<u64>(PAIR, offsetof<Span>()));
  }
}

/** Fills the columns of the keys, and `objects` with each message's JSON object. All must be cleared beforehand. */
export function scanMessages(messages: usize, count: u32, keys: usize, keyCount: u32, objects: usize): void {
  const keysEnd = keys + keyCount * offsetof<WantedKey>();
  v128.store(KEY_ENDINGS, i8x16.splat(0));
  for (let listed = keys; listed < keysEnd; listed += offsetof<WantedKey>()) {
    const key = changetype<WantedKey>(listed);
    store<i8>(KEY_ENDINGS + (load<u8>(key.name + key.length - 1) & 15), -1);
  }
  const listEnd = followClues(messages, count, keys, keysEnd, objects);
  for (let listed = STRETCHES; listed < listEnd; listed += offsetof<Stretch>()) {
    const stretch = changetype<Stretch>(listed);
    parseStretch(stretch, spanAt(messages, stretch.row).start, keys, keysEnd, objects);
  }
}

/** Where a row lacks the field, it gets the cell of `other`. */
export function fillLacking(column: usize, other: usize, count: u32): void {
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const cell = load<u64>(column + offset);
    store<u64>(column + offset, select(cell, load<u64>(other + offset), u32(cell) != 0));
  }
}
