// What `execute` needs of the place where a job's files are and its tasks run: this machine, or a Spark cluster.
import type { Input, Inputs, Listing } from "../../input/input.ts";
import type { PlannedJob, Planning, Step } from "../task/step.ts";
import type { EngineOptions, Settings } from "./settings.ts";
import type { Shuffle } from "./shuffle.ts";
import type { Tracker } from "./tracker.ts";

export interface JobSetup {
  job: PlannedJob;
  /** As they were given, and with the defaults filled in. */
  options: EngineOptions;
  settings: Settings;
  tracker: Tracker;
  /** Aborted when the job is stopped or has ended. A back end may abort it too, with the job's failure. */
  stop: AbortController;
}

/** The constructor may refuse the options. It must take hold of nothing that needs closing. */
export type BackendClass = new (setup: JobSetup) => Backend;

/** What a plan gets from the back end. */
export type PlanningTools = Pick<
  Planning,
  "scratch" | "isCached" | "isRemote" | "head" | "opening" | "workersHolding" | "describe" | "ahead"
>;

/** Serves one job. The methods are called in this order. */
export interface Backend {
  listInputs(groups: readonly string[][]): Promise<Listing>;
  /**
   * Gives the inputs as tasks will read them. Those of the `rawGroups` stay as they are stored, archives too. For a job
   * that must be loaded to tell which those are, it comes after `open`.
   */
  unpackInputs(rawGroups: number[]): Promise<Listing>;
  /** Checks the output's place, and makes the folders to work in. `isInput` is for paths on this machine. */
  open(isInput: (path: string) => boolean): Promise<PlanningTools>;
  /** For tasks that run elsewhere: copies the programs' files there, and returns steps that name the copies. */
  ship?(steps: Step[]): Promise<Step[]>;
  /** Only the last step writes the job's result. */
  startStep(step: Step, index: number, isLast: boolean): StartedStep;
  /** Makes the result appear, whole. */
  commit(): Promise<void>;
  /** Ends all tasks and removes all but a committed result. It is called however far the job got. */
  close(): Promise<void>;
}

/** The phases of one step. The methods are called in this order. */
export interface StartedStep {
  /** It is called once for each group of inputs, with the step as it is for that group. */
  map(step: Step, inputs: Inputs): Promise<Shuffle>;
  /** Puts the input's header on top of the first part. */
  putHeader(header: string): void;
  /** Only for a step with reducers. */
  reduce(shuffle: Shuffle): Promise<void>;
  finish(): Promise<void>;
  /** The parts that it has written, as the inputs of the next step. */
  handOver(): Promise<Input[]>;
}

/** What messages call a part that is handed over. */
export function handedOverName(part: number): string {
  return `part ${part} of the step before`;
}
