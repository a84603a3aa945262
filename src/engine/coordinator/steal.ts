// Decides which splits an idle worker takes from a running map task. `task/claim.ts` keeps the two from taking the same split.
import { sum } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import type { Split } from "../../input/input.ts";
import { isSplittable, LEAST_TASK_BYTES, weightOf } from "./splits.ts";

/** A task's pace can't be judged sooner. */
const LEAST_ELAPSED_MS = 100;
/** The time that a task must have left for stealing to pay, and more for each MiB of the table that the thief builds anew. */
const LEAST_LEFT_MS = 100;
const MS_PER_TABLE_MIB = 10;
/** The thief repeats the setup, and then does half of what is left. */
const LEFT_PER_SETUP = 2;
/** A small task of a step that may be slow has about this many splits, so that a few records have one each. */
const FINE_SPLITS = 128;

export interface TaskProgress {
  /** The splits that are still the task's, and how many of them it has begun. */
  splits: Split[];
  claimed: number;
  setupMs: number;
  /** Since the setup. */
  elapsedMs: number;
}

function textBytesOf(split: Split): number {
  return isSplittable(split.input) ? split.end - split.start : weightOf(split);
}

/** Such a task lasts long enough to be stolen from only if its records are slow. */
function isSmall(splits: Split[]): boolean {
  return sum(splits, textBytesOf) <= LEAST_TASK_BYTES;
}

/** Cuts a small task's splits further, since only whole splits can be stolen. */
export function finerSplits(splits: Split[]): Split[] {
  if (splits.length >= FINE_SPLITS || !isSmall(splits)) return splits;
  const size = Math.ceil(sum(splits, textBytesOf) / FINE_SPLITS);
  return splits.flatMap((split) => {
    const { input, start, end } = split;
    if (!isSplittable(input) || end - start <= size) return split;
    const starts = Array.from({ length: Math.ceil((end - start) / size) }, (_, index) => start + index * size);
    return starts.map((from) => ({ input, start: from, end: Math.min(from + size, end) }));
  });
}

function leftMsOf({ splits, claimed, elapsedMs }: TaskProgress, sharesFewRecords: boolean): number {
  if (claimed === 0 || elapsedMs <= LEAST_ELAPSED_MS) return 0;
  // Beside slow records, opening a file costs nothing.
  const workOf = sharesFewRecords && isSmall(splits) ? textBytesOf : weightOf;
  return (elapsedMs * sum(splits.slice(claimed), workOf)) / Math.max(1, sum(splits.slice(0, claimed), workOf));
}

/**
 * Picks the task that will take longest to end, if stealing is worth the cost of another setup and table. The thief
 * gets its splits from index `from` on, which is the back half of those not begun.
 */
export function chooseSteal<T extends TaskProgress>(
  running: T[],
  tableBytes: number,
  sharesFewRecords = false,
): { victim: T; from: number } | undefined {
  let victim: T | undefined;
  let mostLeftMs = LEAST_LEFT_MS + (MS_PER_TABLE_MIB * tableBytes) / MIB;
  for (const task of running) {
    const leftMs = leftMsOf(task, sharesFewRecords) - LEFT_PER_SETUP * task.setupMs;
    if (leftMs > mostLeftMs) [victim, mostLeftMs] = [task, leftMs];
  }
  return victim && { victim, from: (victim.claimed + victim.splits.length) >> 1 };
}
