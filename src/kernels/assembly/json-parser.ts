// Checks one line of JSON, and stores the values at the wanted paths. Each function that takes a place in the line
// returns where its value ends, or 0 if that is malformed.
import { COLON, COMMA, CR, isBlank, LF, QUOTE, SPACE, spanAt } from "./bytes";
import { clearFields, follow, NO_PATH, Path, storeValue } from "./json-paths";
import { learnPiece, learning, SKELETON_DEPTH, startLearning, stopLearning } from "./json-skeleton";
import { forgetEscapes, skipBareValue, skipString } from "./json-tokens";
import { BAD, DROP, judge, recordEnd, RECORDS } from "./rows";

const OPEN_ARRAY: u8 = 91;
const CLOSE_ARRAY: u8 = 93;
export const OPEN_OBJECT: u8 = 123;
const CLOSE_OBJECT: u8 = 125;

const TOO_DEEP: u8 = BAD + 1;
/** A stated limit, for JSON input and for a job's keys and values. docs/guarantees.md lists it for users. */
export const MAX_NESTING: u32 = 1000;

let row: u32 = 0;
let end: usize = 0;
let recordNumber: u32 = 0;
let failure: u8 = BAD;

// @inline
function skipSpace(at: usize): usize {
  for (let byte = load<u8>(at); byte <= SPACE && at < end; byte = load<u8>(++at)) {
    if (!isBlank(byte) && byte != LF && byte != CR) break;
  }
  return at;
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
  else if (first == OPEN_ARRAY) stop = parseArray(start, depth + 1);
  else stop = skipBareValue(start);
  if (stop == 0 || stop > end) return 0;
  if (path.column) storeValue(path.column, row, start, stop);
  if (inSkeleton && learning) {
    if (depth > SKELETON_DEPTH) stopLearning();
    else if (!opensUp) learnPiece(start, stop, path);
    else if (path.column) stopLearning();
  }
  return stop;
}

function tooDeep(): usize {
  failure = TOO_DEEP;
  return 0;
}

function skipValue(at: usize, depth: u32): usize {
  const first = load<u8>(at);
  if (first == OPEN_OBJECT) return parseObject(at, NO_PATH, depth + 1, false);
  if (first == OPEN_ARRAY) return parseArray(at, depth + 1);
  return first == QUOTE ? skipString(at + 1) : skipBareValue(at);
}

function parseArray(at: usize, depth: u32): usize {
  if (depth > MAX_NESTING) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_ARRAY) return skipSpace(at + 1) + 1;
  do {
    at = skipValue(skipSpace(at + 1), depth);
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
    if (at == 0) return 0;
    const child = follow(path, key + 1, at - 1);
    if (child != NO_PATH) meet(child);
    at = skipSpace(at);
    if (load<u8>(at) != COLON) return 0;
    at = parseValue(skipSpace(at + 1), child, depth, inSkeleton);
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_OBJECT ? at + 1 : 0;
}

/** For an array or object that stands between two fixed pieces of a skeleton. */
export function skipContainer(at: usize, ofRow: u32): usize {
  end = recordEnd(ofRow);
  return skipValue(at, SKELETON_DEPTH);
}

/** Returns whether it has learned the line's skeleton. */
export function parseLine(ofRow: u32, root: Path, learns: bool): bool {
  const line = spanAt(RECORDS, (row = ofRow)).start;
  end = recordEnd(row);
  forgetEscapes();
  clearFields(root, row);
  const first = skipSpace(line);
  if (first == end) {
    judge(row, DROP);
    return false;
  }
  const isObject = load<u8>(first) == OPEN_OBJECT;
  if (learns && isObject) startLearning(line);
  else stopLearning();
  recordNumber++;
  failure = BAD;
  const stop = isObject ? parseObject(first, root, 1, true) : skipValue(first, 0);
  const isValid = stop != 0 && skipSpace(stop) == end;
  if (!isValid) judge(row, failure);
  else if (learning) learnPiece(end, end, NO_PATH);
  return isValid && learning;
}
