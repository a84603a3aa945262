// What the coordinator asks of executors, and what they answer. It crosses Spark in V8's serial form.
import type { Budget } from "../engine/coordinator/budget.ts";
import type { PartRange } from "../engine/coordinator/cuts.ts";
import type { Failed, MapResult, MapTask, ReduceTask, StepResult } from "../engine/task/task.ts";
import type { StoredFile } from "./hadoop-files.ts";

/** What all tasks of a job share. */
export interface Site {
  /** A folder that the driver and all executors can reach. */
  workFolder: string;
  budget: Budget;
  taskTimeoutMs: number;
}

/** The input of each task is a MapInput. */
export interface MapWork {
  kind: "map";
  task: Omit<MapTask, keyof MapInput | "claim">;
}

export type MapInput = Pick<MapTask, "splits" | "knownStart" | "startState">;

/** Cuts the runs of a map task into one for each range. */
export interface CutWork {
  kind: "cut";
  ranges: PartRange[];
  /** For each task, its place in input order; nothing if its result was discarded. */
  places: (number | undefined)[];
}

/** Task n reduces range n. */
export interface ReduceWork {
  kind: "reduce";
  task: Pick<ReduceTask, "step" | "style" | "namedStyle" | "dictionary">;
  parts: number[];
}

/** The input of each task is the sections of one file. */
export interface JoinWork {
  kind: "join";
}

export type Work = MapWork | CutWork | ReduceWork | JoinWork;

export interface StoredFragment extends StoredFile {
  columns?: string[];
}

/** A task's result, with its files in the work folder. */
export type Stored<Result extends StepResult> = Omit<Result, "fragments"> & {
  stored: Map<string, StoredFragment>;
  storedRejects?: StoredFile;
};

export interface Results {
  map: Stored<MapResult>;
  reduce: Stored<StepResult>;
  join: StoredFile;
}

/** The first record that a task gives. */
export interface Report<Result> {
  result: Result | Failed;
  attempt: number;
  elapsedMs: number;
  doneBytes: number;
  /** The beginning of what the job's code printed. */
  printed: string;
}
