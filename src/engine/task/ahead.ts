// A plan may run steps ahead of the job's own, when it depends on what they find. They take the same path, but write
// no rows: they leave runs in scratch, and findings. Their records don't count as the job's.
import type { Input, Inputs } from "../../input/input.ts";
import type { Run } from "../../shuffle/run.ts";
import type { Step } from "./step.ts";

export interface RanAhead {
  runs: Run[];
  /** The `findings` of each task. */
  findings: unknown[];
}

export interface MappedAhead extends RanAhead {
  notices: string[];
}

export interface Ahead {
  /** Returns an input that gives the same records each time it is read. A pipe is copied to scratch for that. */
  rereadable(input: Input): Promise<Input>;
  /** Replaces each input of the job in that way, and returns them. */
  rereadableInputs(): Promise<Inputs>;
  map(step: Step, inputs: Inputs): Promise<MappedAhead>;
  /**
   * Reduces each partition of these runs, which may come from several maps, and removes them. The runs that the tasks
   * leave are merged until a map task can read them all beside its own work.
   */
  reduce(step: Step, runs: Run[]): Promise<RanAhead>;
}
