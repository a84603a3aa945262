// Runs the reduce tasks side by side, and writes their output in order.
import { sum } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import { type Step, stepForTasks } from "../task/step.ts";
import type { StepResult } from "../task/task.ts";
import { planRanges } from "./cuts.ts";
import { LentBuffers } from "./lent-buffers.ts";
import { removeRuns } from "./merge-phase.ts";
import type { PartWriter } from "./part-writer.ts";
import type { RunningJob } from "./running-job.ts";
import type { Shuffle } from "./shuffle.ts";

/** A smaller shuffle is reduced in less time than another worker takes to start, unless a job's own code reduces it. */
const SMALL_SHUFFLE_BYTES = 4 * MIB;

interface Pending {
  part: number;
  result: Promise<StepResult>;
  buffer: SharedArrayBuffer | undefined;
}

export async function runReducePhase(job: RunningJob, step: Step, shuffle: Shuffle, parts: PartWriter): Promise<void> {
  const { pool, tracker } = job;
  const { budget } = pool;
  const total = sum(shuffle.partitionBytes);
  tracker.beginPhase("reduce", total);
  const ranges = planRanges(job, step, shuffle).values();
  // A task is started only when there is a buffer for its output, so a slow reader slows the job down. Whole parts
  // can differ too much in size for that, and go on into scratch files.
  const isSmall = total < SMALL_SHUFFLE_BYTES;
  const mostPending = step.cut === "never" ? Infinity : isSmall ? Math.max(1, pool.startedCount) : budget.bufferCount;
  const buffers = new LentBuffers(job.spareBuffers, budget.bufferCount, budget.bufferBytes);
  const pending: Pending[] = [];
  let fail: (error: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  failure.catch(() => {});

  const startMore = () => {
    for (let next; pending.length < mostPending && !(next = ranges.next()).done;) {
      const buffer = buffers.lend();
      const result = pool.run({
        kind: "reduce",
        step: stepForTasks(step),
        ...parts.styles,
        runs: shuffle.runs,
        dictionary: shuffle.dictionary,
        ...next.value,
        buffer,
      });
      result.catch(fail);
      pending.push({ part: next.value.part, result, buffer });
    }
  };
  for (startMore(); pending.length > 0; startMore()) {
    const { part, result, buffer } = pending[0];
    const done = await Promise.race([result, failure]);
    tracker.addResult(done);
    tracker.addOutputs(done.fragments.keys());
    await parts.append("r", part, done, buffer);
    pending.shift();
    buffers.takeBack(buffer);
  }
  await removeRuns(shuffle.runs);
}
