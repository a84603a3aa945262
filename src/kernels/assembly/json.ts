// JSON lines: checks each whole line, and stores the values at the wanted paths.
//
// Log lines mostly repeat one skeleton: the text between their values. A line that matches the skeleton of an
// earlier one needs only its values scanned. Any other goes through the full parser, which can learn a new skeleton.
import { COLON, COMMA, copy, CR, isBlank, LF, QUOTE, sameBytes, setSpan, SPACE, spanAt } from "./bytes";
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
/** A skeleton is replaced at every so-manieth miss in a row, so a rare shape does not evict the common one. */
const MISSES_TO_LEARN: u32 = 4;

let boneCount: u32 = 0;
let misses: u32 = 0;
let learning = false;
let learnedTo: usize = 0;
let skeletonEnd: usize = 0;

let row: u32 = 0;
let end: usize = 0;
let recordNumber: u32 = 0;
let failure: u8 = BAD;

export function forgetSkeleton(): void {
  boneCount = 0;
}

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
function matchSkeleton(at: usize): bool {
  const last = boneAt(boneCount - 1);
  for (let bone = boneAt(0); bone != last; bone = changetype<Bone>(changetype<usize>(bone) + offsetof<Bone>())) {
    if (!sameBytes(at, bone.text, bone.textLength)) return false;
    at += bone.textLength;
    if (load<u8>(at) == OPEN_OBJECT && bone.path.edgeCount != 0) return false;
    at = parseValue(at, bone.path, SKELETON_DEPTH, false);
    if (at == 0) return false;
  }
  return at + last.textLength == end && sameBytes(at, last.text, last.textLength);
}

function parseRecord(start: usize, root: Path): void {
  forgetEscapes();
  clear(root);
  const first = skipSpace(start);
  if (first == end) {
    judge(row, DROP);
    return;
  }
  const isObject = load<u8>(first) == OPEN_OBJECT;
  const learns = isObject && (boneCount == 0 || ++misses % MISSES_TO_LEARN == 0);
  learning = learns;
  if (learns) {
    boneCount = 0;
    learnedTo = start;
    skeletonEnd = SKELETON;
  }
  recordNumber++;
  failure = BAD;
  const stop = isObject ? parseObject(first, root, 1, true) : skipValue(first, 0);
  const valid = stop != 0 && skipSpace(stop) == end;
  if (!valid) judge(row, failure);
  if (valid && learning) learnBone(end, end, NO_PATH);
  if (learns && !(valid && learning)) boneCount = 0;
  learning = false;
}

export function scanJson(count: u32, root: Path): void {
  forgetEscapes();
  for (row = 0; row < count; row++) {
    const start = spanAt(RECORDS, row).start;
    end = start + spanAt(RECORDS, row).length;
    if (boneCount == 0) parseRecord(start, root);
    else if (matchSkeleton(start)) misses = 0;
    else parseRecord(start, root);
  }
}
