// Merges neighbouring runs until a reduce task can read them all at once. Neighbours keep values in input order.
import { rm } from "node:fs/promises";
import { SCRATCH_COPIES } from "../../core/limits.ts";
import { sum, totalBytes } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import { MAX_FAN_IN, mergeBytes, type Run } from "../../shuffle/run.ts";
import type { Budget } from "./budget.ts";
import type { RunningJob } from "./running-job.ts";

const MERGE_SHARE = 0.8;
const FIXED_BYTES = 5 * MIB;

/** The kernel memory that a task has for reading runs. The rest is for scratch, outputs and larger read buffers. */
export function mergeRoom({ kernelBytes, recordBytes, tableBytes = Infinity }: Budget): number {
  return Math.min((kernelBytes - SCRATCH_COPIES * recordBytes) * MERGE_SHARE - FIXED_BYTES, tableBytes);
}

/** Removes them side by side, since dropping gigabytes from the page cache takes a while. */
export async function removeRuns(runs: Run[]): Promise<void> {
  // A file that is in use goes later, with the scratch folder.
  await Promise.allSettled(runs.map(({ path }) => rm(path)));
}

/**
 * Groups neighbours from the front, and stops once all runs would fit in `room`. If one pass can't achieve that, it
 * groups them all. A run that is alone in its group stays as it is.
 */
function planPass(runs: Run[], weightOf: (run: Run) => number, room: number, workers: number): Run[][] {
  let excess = sum(runs, weightOf) - room;
  const groupRoom = Math.min(room, excess / workers + room / 16);
  const groups: Run[][] = [];
  let weight = Infinity;
  for (const run of runs) {
    const group = groups.at(-1);
    if (group && excess > 0 && (group.length === 1 || weight + weightOf(run) <= groupRoom)) {
      excess -= Math.min(weightOf(run), Math.max(...group.map(weightOf)));
      weight += weightOf(run);
      group.push(run);
    } else {
      weight = weightOf(run);
      groups.push([run]);
    }
  }
  return groups;
}

/** `merge` is called for all groups of a pass at once, after `onPass` with the bytes in them. */
export async function mergeToFit(
  runs: Run[],
  budget: Budget,
  merge: (group: Run[]) => Promise<Run>,
  onPass?: (bytes: number) => void,
  room = mergeRoom(budget),
): Promise<Run[]> {
  const weightOf = (run: Run) => Math.max(mergeBytes(run), room / MAX_FAN_IN + 1);
  const replace = async (group: Run[]) => {
    if (group.length === 1) return group[0];
    const run = await merge(group);
    await removeRuns(group);
    return run;
  };
  while (runs.length > 1 && sum(runs, weightOf) > room) {
    const groups = planPass(runs, weightOf, room, budget.workers);
    onPass?.(totalBytes(groups.filter((group) => group.length > 1).flat()));
    runs = await Promise.all(groups.map(replace));
  }
  return runs;
}

export function runMergePhase({ pool, tracker }: RunningJob, runs: Run[], room?: number): Promise<Run[]> {
  const merge = async (group: Run[]) => {
    const { run } = await pool.run({ kind: "merge", runs: group });
    tracker.stats.counters.spills++;
    tracker.stats.counters.spilledBytes += run.bytes;
    return run;
  };
  return mergeToFit(runs, pool.budget, merge, (bytes) => tracker.beginPhase("merge", bytes), room);
}
