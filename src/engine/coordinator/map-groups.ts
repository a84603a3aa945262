// The map phase of a step. If its inputs come in groups that are read differently, each group has a phase of its own.
import { type Inputs, sliceOfGroup } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { StartedStep } from "./backend.ts";
import { addToShuffle, type Shuffle } from "./shuffle.ts";
import type { Tracker } from "./tracker.ts";

export async function mapGroups(started: StartedStep, step: Step, inputs: Inputs, tracker: Tracker): Promise<Shuffle> {
  const map = async (mapping: Step, own: Inputs) => {
    const shuffle = await started.map(mapping, own);
    tracker.checkEmits();
    return shuffle;
  };
  if (!step.groups) return map(step, inputs);
  const all: Shuffle = { runs: [], partitionBytes: [], cutSamples: [] };
  for (const { group, options, ...reading } of step.groups) {
    const mapping = { ...step, ...reading, program: { ...step.program, options }, groups: undefined };
    const shuffle = await map(mapping, sliceOfGroup(inputs, group));
    if (shuffle.runs.length > 0) addToShuffle(all, shuffle, step);
  }
  return all;
}
