// Decides which splits an idle worker takes from a running map task. `task/claim.ts` keeps the two from taking the same split.
import { sum } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import type { Split } from "../../input/input.ts";
import { weightOf } from "./splits.ts";

/** A task's pace can't be judged sooner. */
const LEAST_ELAPSED_MS = 100;
/** The time that a task must have left for stealing to pay, and more for each MiB of the table that the thief builds anew. */
const LEAST_LEFT_MS = 100;
const MS_PER_TABLE_MIB = 10;

export interface TaskProgress {
  /** The splits that are still the task's, and how many of them it has begun. */
  splits: Split[];
  claimed: number;
  elapsedMs: number;
}

/**
 * Picks the task that will take longest to end, if stealing is worth the cost of another table. The thief gets its
 * splits from index `from` on, which is the back half of those not begun.
 */
export function chooseSteal<T extends TaskProgress>(
  running: T[],
  tableBytes: number,
): { victim: T; from: number } | undefined {
  let victim: T | undefined;
  let mostLeftMs = LEAST_LEFT_MS + (MS_PER_TABLE_MIB * tableBytes) / MIB;
  for (const task of running) {
    const { splits, claimed, elapsedMs } = task;
    if (claimed === 0 || elapsedMs <= LEAST_ELAPSED_MS) continue;
    const leftMs = (elapsedMs * sum(splits.slice(claimed), weightOf)) / sum(splits.slice(0, claimed), weightOf);
    if (leftMs > mostLeftMs) [victim, mostLeftMs] = [task, leftMs];
  }
  return victim && { victim, from: (victim.claimed + victim.splits.length) >> 1 };
}
