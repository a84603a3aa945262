// Checks one JSON text, and stores the values at the wanted paths. Each function that takes a place in the text
// returns where its value ends, or 0 if that is malformed.
import { BACKSLASH, COLON, COMMA, CR, isBlank, LF, QUOTE, SPACE, spanAt } from "./bytes";
import { clearFields, follow, followIndex, NO_PATH, Path, storeValue } from "./json-paths";
import { learnPiece, learning, noteDottedKey, SKELETON_DEPTH, startLearning, stopLearning } from "./json-skeleton";
import { CLOSE_ARRAY, CLOSE_OBJECT, isOpener, OPEN_ARRAY, OPEN_OBJECT } from "./json-tokens";
import { forgetEscapes, hasEscapes, skipBareValue, skipString, storeUnescaped } from "./json-tokens";
import { BAD, DROP, KEEP, UNWANTED } from "./rows";

const TOO_DEEP: u8 = BAD + 1;
/** A stated limit, for JSON input and for a job's keys and values. docs/guarantees.md lists it for users. */
export const MAX_NESTING: u32 = 1000;

let row: u32 = 0;
let end: usize = 0;
let recordNumber: u32 = 0;
let failure: u8 = BAD;

// @inline
export function skipSpaceUpTo(at: usize, limit: usize): usize {
  for (let byte = load<u8>(at); byte <= SPACE && at < limit; byte = load<u8>(++at)) {
    if (!isBlank(byte) && byte != LF && byte != CR) break;
  }
  return at;
}

// @inline
function skipSpace(at: usize): usize {
  return skipSpaceUpTo(at, end);
}

export function nextRecordNumber(): u32 {
  return ++recordNumber;
}

/** Of two equal keys the last counts, so what was found under the first must go. */
// @inline
function meet(path: Path): void {
  if (path.metIn == recordNumber) {
    clearFields(path, row);
    stopLearning();
  }
  path.metIn = recordNumber;
}

/** `inSkeleton`: no array or wanted object encloses the value, so the text around it is fixed. */
// @inline
function parseValue(start: usize, path: Path, depth: u32, inSkeleton: bool): usize {
  const first = load<u8>(start);
  const opensUp = first == OPEN_OBJECT && (path.column == 0 || path.edgeCount != 0);
  let stop: usize;
  if (first == QUOTE) stop = skipString(start + 1);
  else if (first == OPEN_OBJECT) stop = parseObject(start, path, depth + 1, inSkeleton && opensUp);
  else if (first == OPEN_ARRAY)
    stop = path.edgeCount ? parseArray(start, path, depth + 1) : skipArray(start, depth + 1);
  else stop = skipBareValue(start);
  if (stop == 0 || stop > end) return 0;
  if (path.column) storeValue(path.column, row, start, stop);
  if (path.edgeCount != 0 && first == QUOTE) parseString(start, stop, path);
  if (inSkeleton && learning) {
    if (depth > SKELETON_DEPTH) stopLearning();
    else if (!opensUp) learnPiece(start, stop, path);
    else if (path.column) stopLearning();
  }
  return stop;
}

/** Follows the path into a string whose text is a valid JSON object or array. Any other string has no fields. */
function parseString(start: usize, stop: usize, path: Path): void {
  const outerEnd = end;
  const outerFailure = failure;
  let text = skipSpace(start + 1);
  if (!isOpener(load<u8>(text)) && load<u8>(text) != BACKSLASH) return;
  end = stop - 1;
  if (hasEscapes(start)) {
    storeUnescaped(UNWANTED, 0, text, end);
    end = spanAt(UNWANTED, 0).start + spanAt(UNWANTED, 0).length;
    text = skipSpace(spanAt(UNWANTED, 0).start);
  }
  const first = load<u8>(text);
  if (isOpener(first) && skipSpace(skipValue(text, 0)) == end) {
    forgetEscapes();
    if (first == OPEN_OBJECT) parseObject(text, path, 1, false);
    else parseArray(text, path, 1);
  }
  forgetEscapes();
  end = outerEnd;
  failure = outerFailure;
}

function tooDeep(): usize {
  failure = TOO_DEEP;
  return 0;
}

function skipValue(at: usize, depth: u32): usize {
  const first = load<u8>(at);
  if (first == OPEN_OBJECT) return parseObject(at, NO_PATH, depth + 1, false);
  if (first == OPEN_ARRAY) return skipArray(at, depth + 1);
  return first == QUOTE ? skipString(at + 1) : skipBareValue(at);
}

function skipArray(at: usize, depth: u32): usize {
  if (depth > MAX_NESTING) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_ARRAY) return skipSpace(at + 1) + 1;
  do {
    at = skipValue(skipSpace(at + 1), depth);
    if (at == 0 || at > end) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_ARRAY ? at + 1 : 0;
}

function parseArray(at: usize, path: Path, depth: u32): usize {
  if (depth > MAX_NESTING) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_ARRAY) return skipSpace(at + 1) + 1;
  let index = 0;
  do {
    const child = followIndex(path, index++);
    if (child != NO_PATH) meet(child);
    at = parseValue(skipSpace(at + 1), child, depth, false);
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_ARRAY ? at + 1 : 0;
}

function parseObject(at: usize, path: Path, depth: u32, inSkeleton: bool): usize {
  if (depth > MAX_NESTING) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_OBJECT) return skipSpace(at + 1) + 1;
  do {
    const key = skipSpace(at + 1);
    if (load<u8>(key) != QUOTE) return 0;
    at = skipString(key + 1);
    if (at == 0 || at > end) return 0;
    const child = follow(path, key + 1, at - 1);
    if (child != NO_PATH) {
      meet(child);
      if (child.length != path.length + 1) noteDottedKey();
    }
    at = skipSpace(at);
    if (load<u8>(at) != COLON) return 0;
    at = parseValue(skipSpace(at + 1), child, depth, inSkeleton);
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_OBJECT ? at + 1 : 0;
}

/** For an array or object within a text that is scanned in a quicker way. */
export function skipContainer(at: usize, textEnd: usize): usize {
  end = textEnd;
  return skipValue(at, SKELETON_DEPTH);
}

/** Likewise for a value that may have wanted paths inside it. It counts as part of the latest record number. */
export function parseInner(at: usize, textEnd: usize, ofRow: u32, path: Path): usize {
  end = textEnd;
  row = ofRow;
  forgetEscapes();
  stopLearning();
  return parseValue(at, path, SKELETON_DEPTH, false);
}

/** Returns the text's verdict. If that is KEEP and `learning` still holds, the skeleton is this text's. */
export function parseText(start: usize, textEnd: usize, ofRow: u32, root: Path, learns: bool): u8 {
  row = ofRow;
  end = textEnd;
  forgetEscapes();
  clearFields(root, row);
  const first = skipSpace(start);
  if (first == end) return DROP;
  const opener = load<u8>(first);
  if (learns && opener == OPEN_OBJECT) startLearning(start);
  else stopLearning();
  recordNumber++;
  failure = BAD;
  let stop: usize;
  if (opener == OPEN_OBJECT) stop = parseObject(first, root, 1, true);
  else stop = opener == OPEN_ARRAY ? parseArray(first, root, 1) : skipValue(first, 0);
  if (stop == 0 || skipSpace(stop) != end) return failure;
  if (learning) learnPiece(end, end, NO_PATH);
  return KEEP;
}
