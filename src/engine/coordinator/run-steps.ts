// Runs a job's steps one after another, each on the parts that the one before has written.
import { Schedule } from "../../core/schedule.ts";
import type { Inputs } from "../../input/input.ts";
import type { Planning, Step, UntilTest } from "../task/step.ts";
import type { Backend } from "./backend.ts";
import { mapGroups } from "./map-groups.ts";
import { knownTextBytes } from "./splits.ts";
import type { Tracker } from "./tracker.ts";

export async function runSteps(
  backend: Backend,
  tracker: Tracker,
  steps: Step[],
  inputs: Inputs,
  describe: Planning["describe"],
): Promise<void> {
  const schedule = new Schedule<UntilTest, Step>(steps);
  let inputHeader: string | undefined;
  for (let index = 0; schedule.step; index++) {
    const step = index === 0 ? schedule.step : { ...schedule.step, countersBefore: schedule.counters };
    const isLast = schedule.stepsLeft === 1;
    const started = backend.startStep(step, index, isLast);
    tracker.steps = index + schedule.stepsLeft;
    tracker.beginStep(index);
    tracker.beginPhase("map", knownTextBytes(inputs));
    const shuffle = await mapGroups(started, step, inputs, tracker);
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
    await schedule.advance(tracker.stepUserCounters, (until, counters) =>
      describe({ ...until, options: { ...until.options, counters } }),
    );
  }
}
