// The map phase of a step. If its inputs come in groups that are read differently, each group has a phase of its own.
import { sliceOfGroup, type Inputs } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { StartedStep } from "./backend.ts";
import type { Shuffle } from "./map-ledger.ts";
import type { Tracker } from "./tracker.ts";

/** The merge prefers the earlier run, so the values of `earlier` come first. */
function joined(earlier: Shuffle, later: Shuffle): Shuffle {
  const partitions = Math.max(earlier.partitionBytes.length, later.partitionBytes.length);
  const bytesOf = ({ partitionBytes }: Shuffle, partition: number) => partitionBytes[partition] ?? 0;
  return {
    runs: earlier.runs.concat(later.runs),
    partitionBytes: Array.from({ length: partitions }, (_, part) => bytesOf(earlier, part) + bytesOf(later, part)),
    cutSamples: earlier.cutSamples.concat(later.cutSamples),
    dictionary: new Set([...(earlier.dictionary ?? []), ...(later.dictionary ?? [])]),
  };
}

export async function mapGroups(started: StartedStep, step: Step, inputs: Inputs, tracker: Tracker): Promise<Shuffle> {
  const shuffles: Shuffle[] = [];
  for (const mapping of step.groups ?? [undefined]) {
    if (!mapping) shuffles.push(await started.map(step, inputs));
    else {
      const { group, options, ...reading } = mapping;
      const own = { ...step, ...reading, program: { ...step.program, options }, groups: undefined };
      shuffles.push(await started.map(own, sliceOfGroup(inputs, group)));
    }
    tracker.checkEmits();
  }
  return shuffles.reduce(joined);
}
