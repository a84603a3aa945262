// A quicker parser for plain JSON objects: those with no escape, no control character, and no space but one after a
// comma or colon. Every quote then bounds a string, so all are listed first, and no step waits for a search.
//
// It only ever accepts. Whatever it gives up on, valid or not, is left to `json-parser.ts`.
import { listBits, mask64 } from "./bits";
import { BACKSLASH, COLON, COMMA, QUOTE, setSpan, SPACE } from "./bytes";
import { nextRecordNumber } from "./json-parser";
import { followPlain, NO_PATH, Path } from "./json-paths";
import { CLOSE_ARRAY, CLOSE_OBJECT, isOpener, NULL, OPEN_ARRAY, OPEN_OBJECT, skipBareValue } from "./json-tokens";

const WINDOW_BYTES: u32 = 64;
const MAX_BYTES: u32 = 16384;
const MAX_DEPTH: u32 = 32;
/** From an opening bracket to its closing one, as bytes. */
const TO_CLOSER: u8 = CLOSE_ARRAY - OPEN_ARRAY;

/** An array or object that is open, with the path and the closing bracket of the one around it. */
@unmanaged
class Open {
  start: usize;
  column: usize;
  outerPath: Path;
  outerCloser: u32;
}

/** The address of each quote, and then two zeros. Address 0 holds zeros, so a string that ends there fails. */
const QUOTES: usize = memory.data((MAX_BYTES + 2 * WINDOW_BYTES) * 4, 16);
const OPENS: usize = memory.data(MAX_DEPTH * offsetof<Open>(), 16);

// @inline
function unplain(bytes: v128): v128 {
  return v128.or(i8x16.lt_u(bytes, i8x16.splat(SPACE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
}

/** Returns whether the text has no backslash and no control character. The list may go on past its end. */
// @inline
function listQuotes(window: usize, end: usize): bool {
  const quote = i8x16.splat(QUOTE);
  for (let list = QUOTES; window < end; window += WINDOW_BYTES) {
    const a = v128.load(window);
    const b = v128.load(window, 16);
    const c = v128.load(window, 32);
    const d = v128.load(window, 48);
    const quotes = mask64(i8x16.eq(a, quote), i8x16.eq(b, quote), i8x16.eq(c, quote), i8x16.eq(d, quote));
    list = listBits(list, window, quotes);
    if (window + WINDOW_BYTES >= end) {
      store<u64>(list, 0);
      return window + usize(ctz(mask64(unplain(a), unplain(b), unplain(c), unplain(d)))) >= end;
    }
    if (v128.any_true(v128.or(v128.or(unplain(a), unplain(b)), v128.or(unplain(c), unplain(d))))) break;
  }
  return false;
}

/** Returns whether the text is a valid, plain object. If not, the row's columns may hold anything. */
export function parsePlain(start: usize, end: usize, row: u32, root: Path): bool {
  if (load<u8>(start) != OPEN_OBJECT || end - start > MAX_BYTES || !listQuotes(start, end)) return false;
  const recordNumber = nextRecordNumber();
  let quote = QUOTES;
  let top = OPENS;
  let path = root;
  let closer: u32 = CLOSE_OBJECT;
  for (let at = start + 1; at < end; at++) {
    let child = NO_PATH;
    if (closer == CLOSE_OBJECT) {
      const key = load<usize>(quote);
      const keyEnd = load<usize>(quote, 4);
      quote += 8;
      if (key != at && (key != at + 1 || load<u8>(at) != SPACE)) return false;
      if (load<u8>(keyEnd, 1) != COLON) return false;
      child = followPlain(path, key + 1, keyEnd);
      at = keyEnd + 2;
    }
    let first = load<u8>(at);
    if (first == SPACE) first = load<u8>(++at);
    let column: usize = 0;
    if (child != NO_PATH) {
      const goesInside = child.edgeCount != 0 && (first == QUOTE || first == OPEN_ARRAY);
      if (child.metIn == recordNumber || goesInside) return false;
      child.metIn = recordNumber;
      column = child.column;
    }

    const value = at;
    if (first == QUOTE) {
      at = load<usize>(quote, 4) + 1;
      quote += 8;
      if (column) setSpan(column, row, value + 1, at - 1);
    } else if (!isOpener(first)) {
      at = skipBareValue(at);
      if (column) setSpan(column, row, value, load<u32>(value) == NULL ? value : at);
    } else if (load<u8>(at, 1) == first + TO_CLOSER) {
      at += 2;
      if (column) setSpan(column, row, value, at);
    } else {
      if (top == OPENS + MAX_DEPTH * offsetof<Open>()) return false;
      const open = changetype<Open>(top);
      open.start = value;
      open.column = column;
      open.outerPath = path;
      open.outerCloser = closer;
      top += offsetof<Open>();
      path = child;
      closer = first + TO_CLOSER;
      continue;
    }

    for (let byte: u32 = load<u8>(at); byte != COMMA; byte = load<u8>(at)) {
      if (byte != closer) return false;
      at++;
      if (top == OPENS) return at == end;
      top -= offsetof<Open>();
      const open = changetype<Open>(top);
      if (open.column) setSpan(open.column, row, open.start, at);
      path = open.outerPath;
      closer = open.outerCloser;
    }
  }
  return false;
}
