// Cuts what the cache lacks into map tasks. Each task becomes a piece of the cache, which a later run can use only as a
// whole. Small pieces lose less to a change or a kill, and large ones combine more and cost less to merge.
import { stretchOf } from "../../core/paged-list.ts";
import { sum } from "../../core/sum.ts";
import { clamp, MIB } from "../../core/units.ts";
import type { Inputs, Split } from "../../input/input.ts";
import type { Hit } from "../cache/survey.ts";
import type { Step } from "../task/step.ts";
import { LEAST_TASK_BYTES, splitSizeFor, totalWeight } from "./splits.ts";

/** A run's work is cut into at least so many pieces, unless they would be tiny. */
export const LEAST_PIECES = 8;
const MAX_PIECE_BYTES = 256 * MIB;

/** The piece that sees a file's end is of no use once the file has grown, so it is short. It is longer than a task reads ahead. */
const TAIL_BYTES = 1.5 * MIB;
/** What is new in a file gets such a tail only if it is so long, or frequent runs would cut a log into tiny pieces. */
const LEAST_TAILED_BYTES = 4 * MIB;
const LEAST_TAILED_SHARE = 1 / 64;

/** From so many inputs on, several small ones share a piece, which is then called a bundle. */
const LEAST_BUNDLED_INPUTS = 128;
/** About so many are made, unless they would be too large. Each costs a task's set-up and a run to merge. */
const BUNDLES = 16;
const MAX_BUNDLE_INPUTS = 1024;
export const MAX_BUNDLE_BYTES = 32 * MIB;
/** So many pieces are mapped again as one if they fit in a bundle. */
const CRUMBS = 8;
/** A job's own code may be slow on any input, so its pieces must also have taken no longer than this. */
const MAX_CRUMBS_MS = 500;

export function inputsPerBundle({ length }: Inputs): number {
  return length < LEAST_BUNDLED_INPUTS ? 1 : Math.min(Math.floor(length / BUNDLES), MAX_BUNDLE_INPUTS);
}

export function pieceSizeFor(weight: number, workers: number): number {
  return clamp(Math.ceil(weight / Math.max(LEAST_PIECES, workers)), LEAST_TASK_BYTES, MAX_PIECE_BYTES);
}

/** Crumbs are hits so small that they are better mapped again as one. A folder that gains a file for each run has many. */
export function crumbsAmong(hits: Hit[], inputs: Inputs, { slowRecords }: Step): Set<Hit> {
  const crumbs = new Set<Hit>();
  for (let at = 0; at + CRUMBS <= hits.length; at++) {
    const some = hits.slice(at, at + CRUMBS);
    const [first, end] = [some[0].first, some.at(-1)!.last + 1];
    const areCrumbs =
      end - first <= inputsPerBundle(inputs) &&
      some.every((hit) => hit.start === 0 && hit.end === Infinity) &&
      (!slowRecords || sum(some, ({ elapsedMs }) => elapsedMs) <= MAX_CRUMBS_MS) &&
      totalWeight(stretchOf(inputs, first, end)) <= MAX_BUNDLE_BYTES;
    if (areCrumbs) for (const hit of some) crumbs.add(hit);
  }
  return crumbs;
}

/** The range of an input from `start` on. */
export function restOf(inputs: Inputs, index: number, start: number): Split {
  const input = inputs.at(index)!;
  return { input, start, end: input.access === "file" ? input.bytes : Infinity };
}

/** All the input in order: the hits, and the ranges between them. */
export function* hitsAndGaps(hits: Hit[], inputs: Inputs): Generator<Hit | Split> {
  let [index, start] = [0, 0];
  for (const hit of [...hits, undefined]) {
    for (; index < (hit?.first ?? inputs.length); index++, start = 0) yield restOf(inputs, index, start);
    if (!hit) return;
    if (start < hit.start) yield { input: inputs.at(index)!, start, end: hit.start };
    yield hit;
    [index, start] = hit.end === Infinity ? [hit.last + 1, 0] : [hit.last, hit.end];
  }
}

/** Cuts a range of a plain file into parts of this size. An empty one has one part. */
export function* partsOf({ input, start, end }: Split, bytes: number): Generator<Split> {
  do yield { input, start, end: Math.min(start + bytes, end) };
  while ((start += bytes) < end);
}

/** The splits of each piece of a range of a plain file. */
export function* piecesOf(gap: Split, pieceBytes: number): Generator<Split[]> {
  const { input, start, end } = gap;
  const hasTail = end === input.bytes && end - start >= Math.max(LEAST_TAILED_BYTES, end * LEAST_TAILED_SHARE);
  const body = hasTail ? { ...gap, end: end - TAIL_BYTES } : gap;
  const bodyBytes = Math.max(1, body.end - start);
  const evenBytes = Math.ceil(bodyBytes / Math.ceil(bodyBytes / pieceBytes));
  const pieces = [...partsOf(body, evenBytes), ...(hasTail ? [{ ...gap, start: body.end }] : [])];
  for (const piece of pieces) yield [...partsOf(piece, splitSizeFor(pieceBytes))];
}
