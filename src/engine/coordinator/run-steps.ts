// Runs a job's steps one after another, each on the parts that the one before has written.
import type { Inputs } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { Backend } from "./backend.ts";
import { knownTextBytes } from "./splits.ts";
import type { Tracker } from "./tracker.ts";

export async function runSteps(backend: Backend, tracker: Tracker, steps: Step[], inputs: Inputs): Promise<void> {
  let inputHeader: string | undefined;
  tracker.steps = steps.length;
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const started = backend.startStep(step, index, isLast);
    tracker.beginStep(index);
    tracker.beginPhase("map", knownTextBytes(inputs));
    const shuffle = await started.map(inputs);
    tracker.checkEmits();
    shuffle.partitionBytes.forEach((bytes, partition) =>
      tracker.stats.partitions.push({ step: index, partition, bytes }),
    );
    inputHeader ??= shuffle.header;
    if (isLast && inputHeader !== undefined) started.putHeader(inputHeader);
    if (step.reducers > 0) await started.reduce(shuffle);
    tracker.checkEmits();
    if (isLast) tracker.beginPhase("commit");
    await started.finish();
    if (!isLast) inputs = await started.handOver();
  }
}
