// The general matcher of templates. It takes one row at a time through a tree of patterns.
//
// The tree is a parsing expression: a run or a repetition takes all it can and gives nothing back, and a choice keeps
// its first part that fits. `formats/pattern.ts` builds the trees.
import { areInRanges, ByteClass, endOfRun } from "./byte-class";
import { setSpan, spanAt } from "./bytes";
import { outcome } from "./outcome";

/** `least` bytes, each in a range. `data` has the ranges, as `areInRanges` takes them. */
export const MATCH_RANGES: u32 = 0;
/** From `least` to `most` members of the ByteClass at `data`. */
export const MATCH_RUN: u32 = 1;
export const MATCH_ALL: u32 = 2;
export const MATCH_ANY: u32 = 3;
/** Its part, as often as it fits, up to `most` times. */
export const MATCH_REPEATED: u32 = 4;
/** Takes no bytes, and fits where its part does not. */
export const MATCH_NOT: u32 = 5;
/** Its part, whose text goes to the column at `data`. */
export const MATCH_CAPTURED: u32 = 6;
/** Its part. If that does not fit, the number in `data` may become `outcome.unmetLabel`. */
export const MATCH_LABELLED: u32 = 7;
export const MATCH_END: u32 = 8;

/** No text lies at this address. */
export const NO_MATCH: usize = 0;

@unmanaged
export class PatternNode {
  kind: u32;
  /** An array of `least` further nodes, for the kinds that have parts. */
  parts: usize;
  data: usize;
  least: u32;
  most: u32;
}

const NODE_BYTES: u32 = offsetof<PatternNode>();

// @inline
function matchRanges(node: PatternNode, at: usize, end: usize): usize {
  const stop = at + node.least;
  return stop <= end && areInRanges(at, stop, node.data) ? stop : NO_MATCH;
}

// @inline
function matchRun(node: PatternNode, at: usize, end: usize): usize {
  const stop = endOfRun(at, at + min<usize>(end - at, node.most), changetype<ByteClass>(node.data));
  return stop - at < node.least ? NO_MATCH : stop;
}

/** Most parts are leaves, which this matches without a call. */
// @inline
function matchPart(part: usize, at: usize, end: usize, row: u32): usize {
  const node = changetype<PatternNode>(part);
  if (node.kind == MATCH_RANGES) return matchRanges(node, at, end);
  return node.kind == MATCH_RUN ? matchRun(node, at, end) : matchPattern(part, at, end, row);
}

/** Returns the end of the match that begins at `at`, or NO_MATCH. A part that is given up keeps its captures. */
export function matchPattern(pattern: usize, at: usize, end: usize, row: u32): usize {
  const node = changetype<PatternNode>(pattern);
  let part = node.parts;
  const partsEnd = part + node.least * NODE_BYTES;
  let stop = NO_MATCH;
  switch (node.kind) {
    case MATCH_RANGES:
      return matchRanges(node, at, end);
    case MATCH_RUN:
      return matchRun(node, at, end);
    case MATCH_ALL:
      for (; part < partsEnd && at != NO_MATCH; part += NODE_BYTES) at = matchPart(part, at, end, row);
      return at;
    case MATCH_ANY:
      for (; part < partsEnd && stop == NO_MATCH; part += NODE_BYTES) stop = matchPart(part, at, end, row);
      return stop;
    case MATCH_REPEATED:
      for (let left = node.most; left > 0; left--, at = stop) {
        stop = matchPart(part, at, end, row);
        if (stop <= at) break;
      }
      return at;
    case MATCH_NOT:
      return matchPart(part, at, end, row) == NO_MATCH ? at : NO_MATCH;
    case MATCH_CAPTURED:
      stop = matchPart(part, at, end, row);
      if (stop != NO_MATCH) setSpan(node.data, row, at, stop);
      return stop;
    case MATCH_LABELLED:
      stop = matchPart(part, at, end, row);
      if (stop == NO_MATCH && at > outcome.unmetAt) {
        outcome.unmetAt = at;
        outcome.unmetLabel = u32(node.data);
      }
      return stop;
    default:
      return at == end ? at : NO_MATCH;
  }
}

/** Writes 1 to `fitting` for each cell whose start fits the pattern, and 0 for the others. */
export function markFitting(pattern: usize, column: usize, count: u32, fitting: usize): void {
  // The first of a choice is the commonest, and is tried without a call.
  const root = changetype<PatternNode>(pattern);
  const usual = root.kind == MATCH_ANY ? root.parts : pattern;
  for (let row: u32 = 0; row < count; row++) {
    const cell = spanAt(column, row);
    const end = cell.start + cell.length;
    const isUsual = matchPart(usual, cell.start, end, row) != NO_MATCH;
    store<u8>(fitting + row, u32(isUsual || matchPattern(pattern, cell.start, end, row) != NO_MATCH));
  }
}
