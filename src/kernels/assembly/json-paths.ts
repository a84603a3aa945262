// The wanted fields of JSON records, as a graph of their keys, and how a value gets into its field's column.
import { lesser, maskOfFirst, NULL, QUOTE, sameBytes, setSpan, spanAt } from "./bytes";
import { hasEscapes, storeUnescaped } from "./json-tokens";
import { UNWANTED } from "./rows";

/** A wanted path, or the start of one. */
@unmanaged
export class Path {
  /** 0 if only longer paths are wanted. */
  column: usize;
  edges: usize;
  edgeCount: u32;
  /** A bit for the length of each edge's name, and one for its first byte, both modulo 32. */
  nameLengths: u32;
  initials: u32;
  /** For a root: how many more strides are scanned without looking for skeletons, and how many the next time. */
  restingStrides: u32;
  nextRest: u32;
  /** How many keys and indexes lead here. */
  length: u32;
  /** The record in which the path was last met, to notice a repeated key. */
  metIn: u32;
  /** The addresses of its own column and those of all longer paths, and then a 0. */
  columns: usize;
}

@unmanaged
export class Edge {
  name: usize;
  nameLength: u32;
  /** The element of an array that the name stands for, or -1. */
  index: i32;
  path: Path;
}

/** Where a key that is not wanted leads: no column and no edges. */
export const NO_PATH = changetype<Path>(memory.data(offsetof<Path>(), 8));

/** Where a key without escapes leads. */
// @inline
export function followPlain(path: Path, name: usize, nameEnd: usize): Path {
  if (((path.nameLengths >> u32(nameEnd - name)) & (path.initials >> u32(load<u8>(name))) & 1) == 0) return NO_PATH;
  const length = u32(nameEnd - name);
  const front = v128.load(name);
  const mask = v128.load(maskOfFirst(lesser(length, 16)));
  for (let edge = path.edges, last = edge + path.edgeCount * offsetof<Edge>(); edge < last; edge += offsetof<Edge>()) {
    // One load fetches `name` and `nameLength`.
    const known = load<u64>(edge);
    if (u32(known >> 32) != length) continue;
    if (v128.any_true(v128.and(v128.xor(v128.load(usize(known)), front), mask))) continue;
    if (length > 16) if (!sameBytes(usize(known), name, length)) continue;
    return changetype<Edge>(edge).path;
  }
  return NO_PATH;
}

/** Where a key leads. `name` is its text between the quotes, which `skipString` has just passed. */
// @inline
export function follow(path: Path, name: usize, nameEnd: usize): Path {
  if (path.edgeCount == 0) return NO_PATH;
  if (hasEscapes(name)) {
    storeUnescaped(UNWANTED, 0, name, nameEnd);
    name = spanAt(UNWANTED, 0).start;
    nameEnd = name + spanAt(UNWANTED, 0).length;
  }
  return followPlain(path, name, nameEnd);
}

/** Where an element of an array leads. */
export function followIndex(path: Path, element: i32): Path {
  for (let index: u32 = 0; index < path.edgeCount; index++) {
    const edge = changetype<Edge>(path.edges + index * offsetof<Edge>());
    if (edge.index == element) return edge.path;
  }
  return NO_PATH;
}

// @inline
export function clearFields(path: Path, row: u32): void {
  for (let at = path.columns; load<usize>(at) != 0; at += 4) setSpan(load<usize>(at), row, 0, 0);
}

/** A string is stored without quotes and escapes, `null` as nothing, and anything else as it is written. */
// @inline
export function storeValue(column: usize, row: u32, start: usize, stop: usize): void {
  if (load<u8>(start) != QUOTE) setSpan(column, row, start, load<u32>(start) == NULL ? start : stop);
  else if (hasEscapes(start)) storeUnescaped(column, row, start + 1, stop - 1);
  else setSpan(column, row, start + 1, stop - 1);
}
