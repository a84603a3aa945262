// A quicker parser for JSON objects. All bytes that can end a string are found first, for many lines, as one bit
// each. A search is then one load.
//
// It only ever accepts. Whatever it gives up on, valid or not, is left to `json-parser.ts`.
import { bitsFrom, mask64, nextBit } from "./bits";
import { BACKSLASH, COLON, COMMA, NULL, QUOTE, setSpan, SPACE, spanAt } from "./bytes";
import { nextRecordNumber, parseInner, skipSpaceUpTo } from "./json-parser";
import { followPlain, NO_PATH, Path } from "./json-paths";
import { CLOSE_ARRAY, CLOSE_OBJECT, isOpener, OPEN_ARRAY, OPEN_OBJECT } from "./json-tokens";
import { skipBareValue, skipEscape, storeUnescaped, stringStops } from "./json-tokens";

const MAX_INDEXED_BYTES: u32 = 256 * 1024;
/** Neighbouring lines are indexed together, up to so many bytes, so that they stay in the nearest cache. */
const RUN_BYTES: u32 = 16384;
const MOST_GAP_BYTES: u32 = 128;
const MAX_DEPTH: u32 = 32;
/** From an opening bracket to its closing one, as bytes. */
const TO_CLOSER: u8 = CLOSE_ARRAY - OPEN_ARRAY;
/** In place of a value's first byte: it is a string or an array with wanted paths inside. */
const HAS_INNER_PATHS: u32 = 256;
const QUOTE_AND_COLON: u16 = u16(QUOTE) | (u16(COLON) << 8);

/** A bit for each quote, backslash and control character. Ones follow them, which end every search. */
const STOPS: usize = memory.data(MAX_INDEXED_BYTES / 8 + 64, 16);

/** An array or object that is open, with the path and the closing bracket of the one around it. */
@unmanaged
class Open {
  start: usize;
  column: usize;
  outerPath: Path;
  outerCloser: u32;
}

const OPENS: usize = memory.data(MAX_DEPTH * offsetof<Open>(), 16);

/** Indexes up to MAX_INDEXED_BYTES. Returns the index: where the bit of address 0 would be. */
function indexStops(start: usize, end: usize): usize {
  let stops = STOPS;
  for (let at = start & ~7; at < end; at += 64, stops += 8)
    store<u64>(stops, mask64(stringStops(at), stringStops(at + 16), stringStops(at + 32), stringStops(at + 48)));
  v128.store(stops, i8x16.splat(-1));
  return STOPS - (start >> 3);
}

/** From a stop within a string that is no quote. Returns the closing quote, or 0. */
function skipEscapes(index: usize, at: usize, end: usize): usize {
  while (load<u8>(at) == BACKSLASH) {
    at = skipEscape(at);
    if (at == 0 || at >= end) return 0;
    at = nextBit(index, at);
  }
  return load<u8>(at) == QUOTE && at < end ? at : 0;
}

/**
 * Returns whether the text, which must be in the index, is an object that it can vouch for. If not, the row's columns
 * may hold anything. Address 0 holds zeros, so a place of 0 fails the next test. Each test stands alone, since V8
 * makes jumps of `||`.
 */
// @inline
function parseIndexed(index: usize, start: usize, end: usize, row: u32, root: Path): bool {
  if (load<u8>(start) != OPEN_OBJECT) return false;
  const recordNumber = nextRecordNumber();
  let top = OPENS;
  let path = root;
  let closer: u32 = CLOSE_OBJECT;
  for (let at = start + 1; at < end; at++) {
    let child = NO_PATH;
    // The stops after the value's opening quote, counted from `key`, where the key's load has them.
    let laterStops: u64 = 0;
    let key = at + 1;
    if (closer == CLOSE_OBJECT) {
      if (load<u8>(at) != QUOTE) {
        key = skipSpaceUpTo(at, end) + 1;
        if (load<u8>(key - 1) != QUOTE) return false;
      }
      const stops = bitsFrom(index, key);
      let keyEnd = key + usize(ctz(stops));
      if (stops == 0) keyEnd = nextBit(index, key);
      laterStops = stops & (stops - 1);
      laterStops &= laterStops - 1;
      at = keyEnd + 2;
      if (load<u16>(keyEnd) != QUOTE_AND_COLON) {
        at = skipSpaceUpTo(keyEnd + 1, end) + 1;
        if (load<u8>(keyEnd) != QUOTE || load<u8>(at - 1) != COLON) return false;
        laterStops = 0;
      }
      child = followPlain(path, key, keyEnd);
    }
    let first: u32 = load<u8>(at);
    if (first <= SPACE) {
      if (first != SPACE || load<u8>(++at) <= SPACE) {
        at = skipSpaceUpTo(at, end);
        laterStops = 0;
      }
      first = load<u8>(at);
    }
    let column: usize = 0;
    const value = at;
    if (child != NO_PATH) {
      if (child.metIn == recordNumber) return false;
      child.metIn = recordNumber;
      column = child.column;
      if (child.edgeCount != 0) if (first == QUOTE || first == OPEN_ARRAY) first = HAS_INNER_PATHS;
    }

    if (first == QUOTE) {
      at = key + usize(ctz(laterStops));
      if (laterStops == 0) at = nextBit(index, value + 1);
      if (load<u8>(at) != QUOTE) {
        at = skipEscapes(index, at, end);
        if (at == 0) return false;
        if (column) storeUnescaped(column, row, value + 1, at);
      } else if (column) setSpan(column, row, value + 1, at);
      at++;
    } else if (first == HAS_INNER_PATHS) at = parseInner(at, end, row, child);
    else if (!isOpener(u8(first))) {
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

    let byte: u32 = load<u8>(at);
    if (byte == COMMA) continue;
    do {
      if (byte == closer) {
        at++;
        if (top == OPENS) return at == end;
        top -= offsetof<Open>();
        const open = changetype<Open>(top);
        if (open.column) setSpan(open.column, row, open.start, at);
        path = open.outerPath;
        closer = open.outerCloser;
      } else {
        const spaceEnd = skipSpaceUpTo(at, end);
        if (spaceEnd == at) return false;
        at = spaceEnd;
      }
      byte = load<u8>(at);
    } while (byte != COMMA);
  }
  return false;
}

/** The span of a listed row, as one word: its start in the low half, and its length in the high one. */
// @inline
function listedLine(lines: usize, listed: usize): u64 {
  return load<u64>(lines + (load<u32>(listed) << 3));
}

// @inline
function endOf(line: u64): usize {
  return usize(line) + usize(line >> 32);
}

/** Where the rows end that are indexed together with the first. */
function endOfRun(lines: usize, listed: usize, listEnd: usize): usize {
  const first = listedLine(lines, listed);
  for (let end = endOf(first); (listed += 4) < listEnd;) {
    const line = listedLine(lines, listed);
    if (usize(line) - end > MOST_GAP_BYTES) break;
    end = endOf(line);
    if (end > usize(first) + RUN_BYTES) break;
  }
  return listed;
}

function parseRun(lines: usize, listed: usize, runEnd: usize, root: Path, left: usize): usize {
  const index = indexStops(usize(listedLine(lines, listed)), endOf(listedLine(lines, runEnd - 4)));
  for (; listed < runEnd; listed += 4) {
    const row = load<u32>(listed);
    const line = load<u64>(lines + (row << 3));
    if (parseIndexed(index, usize(line), endOf(line), row, root)) continue;
    store<u32>(left, row);
    left += 4;
  }
  return left;
}

/** Parses the listed rows of `lines`, and leaves in the list those that it gave up on. Returns the list's new end. */
export function parseListed(lines: usize, list: usize, listEnd: usize, root: Path): usize {
  let left = list;
  for (let runEnd = list; list < listEnd; list = runEnd) {
    runEnd = endOfRun(lines, list, listEnd);
    if (spanAt(lines, load<u32>(list)).length <= MAX_INDEXED_BYTES) left = parseRun(lines, list, runEnd, root, left);
    else {
      store<u32>(left, load<u32>(list));
      left += 4;
    }
  }
  return left;
}
