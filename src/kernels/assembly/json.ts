// JSON lines: checks each whole line, and stores the values at the wanted paths.
//
// Log lines mostly repeat a few skeletons: the text between their values. The parser learns the skeleton of one line,
// and then the other lines of a stride are held against it together, bone by bone, with only their values scanned.
// That is repeated for the lines that differ, as long as it pays. The rest go through the parser.
import {
  COLON,
  COMMA,
  copy,
  CR,
  isBlank,
  LF,
  LOWER_CASE_BIT,
  maskOfFirst,
  QUOTE,
  sameBytes,
  setSpan,
  SPACE,
  spanAt,
} from "./bytes";
import { forgetEscapes, hasEscapes, NULL, skipBareValue, skipString, storeUnescaped } from "./json-tokens";
import { BAD, DROP, judge, RECORDS, UNWANTED } from "./rows";

const OPEN_ARRAY: u8 = 91;
const CLOSE_ARRAY: u8 = 93;
const OPEN_OBJECT: u8 = 123;
const CLOSE_OBJECT: u8 = 125;

const TOO_DEEP: u8 = BAD + 1;
export const MAX_JSON_DEPTH: u32 = 1000;

/** A wanted path, or the start of one. */
@unmanaged
class Path {
  /** 0 if only longer paths are wanted. */
  column: usize;
  edges: usize;
  edgeCount: u32;
  /** The record in which the path was last met, to notice a repeated key. */
  metIn: u32;
}

@unmanaged
class Edge {
  name: usize;
  nameLength: u32;
  path: Path;
}

/** Fixed text, then a value. The last bone has text only. */
@unmanaged
class Bone {
  text: usize;
  textLength: u32;
  path: Path;
}

const NO_PATH = changetype<Path>(memory.data(16, 8));
const MAX_BONES: u32 = 512;
const MAX_SKELETON_BYTES: u32 = 16384;
const BONES: usize = memory.data(MAX_BONES * 12, 8);
const SKELETON: usize = memory.data(MAX_SKELETON_BYTES + 64, 16);
/** Lines go along a skeleton this many at a time, so that they stay in the nearest cache. */
const STRIDE: u32 = 128;
/** So many skeletons may fit next to no other line before a stride is left to the parser. */
const FRUITLESS_SKELETONS: u32 = 2;

/** A line on its way along a skeleton. */
@unmanaged
class Walker {
  at: usize;
  row: u32;
}

/** The lines that have fitted the skeleton so far, and those that are still to be scanned. */
const FITTING: usize = memory.data(STRIDE * 8, 16);
const PENDING: usize = memory.data(STRIDE * 4, 16);
let pendingEnd: usize = 0;

let boneCount: u32 = 0;
let learning = false;
let learnedTo: usize = 0;
let skeletonEnd: usize = 0;

let row: u32 = 0;
let end: usize = 0;
let recordNumber: u32 = 0;
let failure: u8 = BAD;

// @inline
function boneAt(index: u32): Bone {
  return changetype<Bone>(BONES + index * offsetof<Bone>());
}

function learnBone(valueStart: usize, valueEnd: usize, path: Path): void {
  const length = u32(valueStart - learnedTo);
  learning = boneCount < MAX_BONES && skeletonEnd + length <= SKELETON + MAX_SKELETON_BYTES;
  if (!learning) return;
  const bone = boneAt(boneCount++);
  bone.text = skeletonEnd;
  bone.textLength = length;
  bone.path = path;
  skeletonEnd = copy(skeletonEnd, learnedTo, length);
  learnedTo = valueEnd;
}

// @inline
function skipSpace(at: usize): usize {
  for (let byte = load<u8>(at); byte <= SPACE && at < end; byte = load<u8>(++at)) {
    if (!isBlank(byte) && byte != LF && byte != CR) break;
  }
  return at;
}

/** A string is stored without quotes and escapes, `null` as nothing, and anything else as it is written. */
// @inline
function storeValue(column: usize, start: usize, stop: usize): void {
  if (load<u8>(start) != QUOTE) setSpan(column, row, start, load<u32>(start) == NULL ? start : stop);
  else if (hasEscapes(start)) storeUnescaped(column, row, start + 1, stop - 1);
  else setSpan(column, row, start + 1, stop - 1);
}

// @inline
function edgeAt(path: Path, index: u32): Edge {
  return changetype<Edge>(path.edges + index * offsetof<Edge>());
}

/** Of two equal keys the last counts, so what was found under the first must go. */
function clear(path: Path): void {
  if (path.column) setSpan(path.column, row, 0, 0);
  for (let index: u32 = 0; index < path.edgeCount; index++) clear(edgeAt(path, index).path);
}

// @inline
function follow(path: Path, name: usize, nameEnd: usize): Path {
  if (path.edgeCount == 0) return NO_PATH;
  if (hasEscapes(name)) {
    storeUnescaped(UNWANTED, 0, name, nameEnd);
    name = spanAt(UNWANTED, 0).start;
    nameEnd = name + spanAt(UNWANTED, 0).length;
  }
  for (let index: u32 = 0; index < path.edgeCount; index++) {
    const edge = edgeAt(path, index);
    if (edge.nameLength != nameEnd - name || !sameBytes(edge.name, name, edge.nameLength)) continue;
    if (edge.path.metIn == recordNumber) {
      clear(edge.path);
      learning = false;
    }
    edge.path.metIn = recordNumber;
    return edge.path;
  }
  return NO_PATH;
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
  if (path.column) storeValue(path.column, start, stop);
  if (inSkeleton && learning) {
    if (depth > SKELETON_DEPTH) learning = false;
    else if (!opensUp) learnBone(start, stop, path);
    else if (path.column) learning = false;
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
  if (depth > MAX_JSON_DEPTH) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_ARRAY) return skipSpace(at + 1) + 1;
  do {
    at = skipValue(skipSpace(at + 1), depth);
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_ARRAY ? at + 1 : 0;
}

function parseObject(at: usize, path: Path, depth: u32, inSkeleton: bool): usize {
  if (depth > MAX_JSON_DEPTH) return tooDeep();
  if (load<u8>(skipSpace(at + 1)) == CLOSE_OBJECT) return skipSpace(at + 1) + 1;
  do {
    const key = skipSpace(at + 1);
    if (load<u8>(key) != QUOTE) return 0;
    at = skipString(key + 1);
    if (at == 0) return 0;
    const child = follow(path, key + 1, at - 1);
    at = skipSpace(at);
    if (load<u8>(at) != COLON) return 0;
    at = parseValue(skipSpace(at + 1), child, depth, inSkeleton);
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == COMMA);
  return load<u8>(at) == CLOSE_OBJECT ? at + 1 : 0;
}

/** No skeleton is learned deeper than this, and its values count their depth from here. */
const SKELETON_DEPTH: u32 = 64;

// @inline
function recordEnd(ofRow: u32): usize {
  return spanAt(RECORDS, ofRow).start + spanAt(RECORDS, ofRow).length;
}

function postpone(missedRow: u32): void {
  store<u32>(pendingEnd, missedRow);
  pendingEnd += 4;
}

function scanContainer(at: usize, path: Path, walkerRow: u32): usize {
  if (load<u8>(at) == OPEN_OBJECT && path.edgeCount != 0) return 0;
  end = recordEnd(walkerRow);
  return skipValue(at, SKELETON_DEPTH);
}

/** Takes the fitting lines past a bone's text and the value after it. Returns the new end of their list. */
function walkBone(bone: Bone, fittingEnd: usize): usize {
  const length = bone.textLength;
  const mask = v128.load(maskOfFirst(min<u32>(length, 16)));
  const text = v128.load(bone.text);
  const column = bone.path.column;
  let kept = FITTING;
  for (let walker = FITTING; walker < fittingEnd; walker += offsetof<Walker>()) {
    const both = load<u64>(walker);
    const at = usize(both);
    const start = at + length;
    let stop: usize = 0;
    let fits = !v128.any_true(v128.and(v128.xor(v128.load(at), text), mask));
    if (length > 16) fits = fits && sameBytes(at + 16, bone.text + 16, length - 16);
    if (fits) {
      const first = load<u8>(start);
      if (column) forgetEscapes();
      if (first == QUOTE) stop = skipString(start + 1);
      else if ((first | LOWER_CASE_BIT) == OPEN_OBJECT) stop = scanContainer(start, bone.path, u32(both >> 32));
      else stop = skipBareValue(start);
    }
    if (stop == 0) {
      postpone(u32(both >> 32));
      continue;
    }
    if (column) {
      row = u32(both >> 32);
      if (stop <= recordEnd(row)) storeValue(column, start, stop);
    }
    store<u64>(kept, both + (stop - at));
    kept += offsetof<Walker>();
  }
  return kept;
}

/** Scans the pending lines that fit the skeleton, and leaves the others pending. */
function walkSkeleton(): void {
  let fittingEnd = FITTING;
  for (let pending = PENDING; pending < pendingEnd; pending += 4, fittingEnd += offsetof<Walker>()) {
    const walker = changetype<Walker>(fittingEnd);
    walker.row = load<u32>(pending);
    walker.at = spanAt(RECORDS, walker.row).start;
  }
  pendingEnd = PENDING;
  for (let index: u32 = 0; index < boneCount - 1 && fittingEnd > FITTING; index++)
    fittingEnd = walkBone(boneAt(index), fittingEnd);
  const last = boneAt(boneCount - 1);
  for (let address = FITTING; address < fittingEnd; address += offsetof<Walker>()) {
    const walker = changetype<Walker>(address);
    const fits =
      walker.at + last.textLength == recordEnd(walker.row) && sameBytes(walker.at, last.text, last.textLength);
    if (!fits) postpone(walker.row);
  }
}

/** Parses the last pending line. Returns whether it has learned that line's skeleton. */
function parsePending(root: Path, learns: bool): bool {
  pendingEnd -= 4;
  row = load<u32>(pendingEnd);
  end = recordEnd(row);
  learnedTo = spanAt(RECORDS, row).start;
  forgetEscapes();
  clear(root);
  const first = skipSpace(learnedTo);
  if (first == end) {
    judge(row, DROP);
    return false;
  }
  const isObject = load<u8>(first) == OPEN_OBJECT;
  learning = learns && isObject;
  boneCount = 0;
  skeletonEnd = SKELETON;
  recordNumber++;
  failure = BAD;
  const stop = isObject ? parseObject(first, root, 1, true) : skipValue(first, 0);
  const isValid = stop != 0 && skipSpace(stop) == end;
  if (!isValid) judge(row, failure);
  else if (learning) learnBone(end, end, NO_PATH);
  const hasLearned = isValid && learning;
  learning = false;
  return hasLearned;
}

/** The wanted columns must be cleared beforehand. */
export function scanJson(count: u32, root: Path): void {
  for (let first: u32 = 0; first < count; first += STRIDE) {
    pendingEnd = PENDING;
    for (let index = first; index < min(count, first + STRIDE); index++) postpone(index);
    for (let fruitless: u32 = 0, hasWalked = false; pendingEnd > PENDING;) {
      if (!parsePending(root, fruitless < FRUITLESS_SKELETONS)) continue;
      // A skeleton that did not fit may have left values in the columns, which the next need not all replace.
      if (hasWalked) {
        for (let pending = PENDING; pending < pendingEnd; pending += 4) {
          row = load<u32>(pending);
          clear(root);
        }
      }
      const before = pendingEnd;
      walkSkeleton();
      hasWalked = true;
      if ((before - pendingEnd) * 8 < before - PENDING) fruitless++;
    }
  }
}
