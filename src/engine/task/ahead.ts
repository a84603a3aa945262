// A plan may run steps ahead of the job's own, when it depends on what they find. They take the same path, but write
// no rows: what they leave is sorted pairs in scratch. Their records don't count as the job's.
import type { Input, Inputs } from "../../input/input.ts";
import type { CutSample, Run } from "../../shuffle/run.ts";
import type { Step } from "./step.ts";

export interface MappedAhead {
  runs: Run[];
  cutSamples: CutSample[];
  /** What its tasks have counted under names of their own. */
  counts: Record<string, number>;
  notices: string[];
}

export interface SortedOutput {
  runs: Run[];
  longestValueBytes: number;
}

/** Each step has one reducer, and is cut anywhere. */
export interface Ahead {
  /** Returns an input that gives the same records each time it is read. A pipe is copied to scratch for that. */
  rereadable(input: Input): Promise<Input>;
  /** Replaces each input of the job in that way, and returns them. */
  rereadableInputs(): Promise<Inputs>;
  map(step: Step, inputs: Inputs): Promise<MappedAhead>;
  /**
   * Reduces the pairs of several maps as one shuffle, in which a key's values come in the order of the maps. The tasks
   * leave their `sorted` output, in so few runs that a map task can merge them beside its own work.
   */
  reduce(step: Step, maps: MappedAhead[]): Promise<SortedOutput>;
}
