// A hole is a run of NULs at the start of a line, as `copytruncate` leaves it. It is no part of any record.
//
// A hole can be far longer than a split. So a task stops just past its split's end if LONG_HOLE_BYTES of the hole are
// still to come, and the next task begins there without searching for the hole's end.
import { MIB } from "../core/units.ts";
import { FORMATS } from "../formats/registry.ts";
import type { ReadSpec } from "../formats/spec.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import type { Input } from "./input.ts";
import type { Window } from "./window.ts";

/** Longer than the NULs that lead a binary key, and shorter than any log that is worth rotating. */
const LONG_HOLE_BYTES = 32;
const REMEMBERED_HOLE_BYTES = MIB;

/** The last large hole that this thread found at the top of an input, which each of its tasks would search again. */
let remembered: { key: string; end: number } | undefined;

/** How many NULs make a hole, or 0 if none do. Commands that copy whole lines take any bytes, short runs of NULs too. */
export function shortestHole(spec: ReadSpec): number {
  const { isIntermediate, ignoresLines } = FORMATS[spec.format];
  if (spec.keepsBytes || isIntermediate || ignoresLines || spec.recordDelimiter?.includes("\0")) return 0;
  return spec.format === "lines" && spec.keepsBlank ? LONG_HOLE_BYTES : 1;
}

export function isAtNul({ start, end }: Window): boolean {
  return start < end && bytes[start] === 0;
}

/** Reads on until it is clear whether the window begins with so many NULs. */
async function hasNuls(window: Window, count: number): Promise<boolean> {
  for (; ; await window.extend()) {
    const end = kernel.endOfNuls(window.start, Math.min(window.end, window.start + count));
    if (end - window.start === count) return true;
    if (end < window.end || window.atEnd) return false;
  }
}

/**
 * Passes the hole at the window's start, if there is one, or its part up to the position `last`. Returns whether it
 * stopped inside the hole. If not, the line after the hole is the caller's, wherever that begins.
 */
export async function passHole(window: Window, shortest: number, last: number): Promise<boolean> {
  if (!(await hasNuls(window, shortest))) return false;
  for (; ; await window.extend()) {
    const end = kernel.endOfNuls(window.start, window.end);
    const stop = last + 1 - window.origin;
    const stops = end - stop >= LONG_HOLE_BYTES;
    if (stops || end < window.end || window.atEnd) {
      window.consume(stops ? stop : end, 0);
      return stops;
    }
    window.consume(Math.max(window.start, end - LONG_HOLE_BYTES), 0);
  }
}

/** Passes all of a hole above an input's header or first record. */
export async function passTopHole(window: Window, shortest: number, input: Input): Promise<void> {
  const key = [input.path, input.bytes, input.modifiedMs].join();
  if (input.access !== "stream" && remembered?.key === key) return window.skipNuls(remembered.end);
  await passHole(window, shortest, Infinity);
  if (window.position > REMEMBERED_HOLE_BYTES) remembered = { key, end: window.position };
}

/**
 * For a split that starts at `start`, at or just after the window's start: goes to where the task before has stopped,
 * if that is in a hole. It is a guess, since the NULs may lie inside a line.
 */
export async function enterHole(window: Window, start: number): Promise<boolean> {
  if (!(await hasNuls(window, start + 1 - window.position + LONG_HOLE_BYTES))) return false;
  window.seek(start + 1);
  return true;
}
