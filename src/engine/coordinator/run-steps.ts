// Runs a job's steps on this machine's workers.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onScratch } from "../../core/files.ts";
import type { Input } from "../../input/input.ts";
import { describeFile } from "../../input/list.ts";
import { removeFolder } from "../../output/owned-folder.ts";
import type { Step } from "../task/step.ts";
import { PART } from "../task/task.ts";
import { runMapPhase } from "./map-phase.ts";
import { runMergePhase } from "./merge-phase.ts";
import { type Destination, partFileName, PartWriter } from "./part-writer.ts";
import { runReducePhase } from "./reduce-phase.ts";
import type { RunningJob } from "./running-job.ts";

/** The parts that a step has written, as the inputs of the next. */
function handedOver(folder: string, { reducers }: Step): Input[] {
  return Array.from({ length: Math.max(1, reducers) }, (_, index) => ({
    ...describeFile(join(folder, partFileName(PART, reducers > 0 ? "r" : "m", index)), undefined),
    name: `part ${index} of the step before`,
    // Whatever their first bytes happen to be.
    access: "file",
    index,
  }));
}

export async function runSteps(
  run: RunningJob,
  steps: Step[],
  inputs: Input[],
  destination: Destination,
): Promise<void> {
  const { tracker, scratch } = run;
  const named = "path" in destination.place ? destination : undefined;
  const folderOf = (step: number) => join(scratch, `step${step}`);
  let inputHeader: string | undefined;
  tracker.steps = steps.length;
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const path = folderOf(index);
    if (!isLast) onScratch(path, () => mkdirSync(path));
    const own: Destination = isLast ? destination : { place: { path, name: path, durable: false }, format: "handover" };
    const parts = new PartWriter(step, own, named, tracker.stats.counters);
    tracker.step = index;
    try {
      const shuffle = await runMapPhase(run, step, inputs, parts);
      if (index > 0) removeFolder(folderOf(index - 1));
      inputHeader ??= shuffle.header;
      if (isLast) parts.inputHeader = inputHeader;
      shuffle.partitionBytes.forEach((bytes, partition) =>
        tracker.stats.partitions.push({ step: index, partition, bytes }),
      );
      if (step.reducers > 0)
        await runReducePhase(run, step, { ...shuffle, runs: await runMergePhase(run, shuffle.runs) }, parts);
      if (isLast) tracker.beginPhase("commit");
      await parts.finish();
    } finally {
      await parts.abandon();
    }
    if (!isLast) inputs = handedOver(path, step);
  }
}
