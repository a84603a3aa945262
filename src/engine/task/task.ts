// Tasks and their results. All is plain data, or shared memory.
import { type Failure, TaskError, toFailure } from "../../core/errors.ts";
import { ShortOfRoom } from "../../core/limits.ts";
import type { Counters, TaskStats } from "../../core/stats.ts";
import type { UserCounters } from "../../core/user-counters.ts";
import type { SoughtArray } from "../../formats/array-watch.ts";
import type { Header } from "../../formats/scanner.ts";
import type { Basis } from "../../input/basis.ts";
import type { Split } from "../../input/input.ts";
import type { EncodedRows, RowsToEncode } from "../../output/parquet/spec.ts";
import type { Fragment, RowStyle } from "../../output/spec.ts";
import type { CutSample, KeyRange, Run } from "../../shuffle/run.ts";
import type { ProgramSpec, Step } from "./step.ts";

interface StepTask {
  step: Step;
  /** The style of the step's own output, and of named outputs if there is a folder for them. */
  style: RowStyle;
  namedStyle: RowStyle | undefined;
  /** Lent for the step's own output. */
  buffer?: SharedArrayBuffer;
}

export interface MapTask extends StepTask {
  kind: "map";
  /** In input order. */
  splits: Split[];
  /** Through this the coordinator can take back splits that the task has not begun. See `claim.ts`. */
  claim: Int32Array;
  /** Where the first record begins, once a guess has proved wrong. */
  knownStart?: number;
  /** The scanner's state there, or the likeliest one. See `Scanner.state`. */
  startState?: string;
  /** As in a FixedTask, if it is one. */
  number?: number;
  /** It stops at the record that would give this many rows, and reports that as `limitAt`. */
  limit?: number;
  /** It ends with the record that gives the last wanted row, and writes only so many. A record may give several. */
  lastRows?: number;
  /** From here on, each record is a batch of its own. */
  singlyFrom?: RecordPosition;
  maxRecordBytes: number;
  /** How many bad records may be left out, and whether all of them are to be listed. */
  maxBad: number;
  listsRejects: boolean;
  /** Set if the result may be cached. It then has a `basis`, whose digests are made with this key. */
  cacheSecret?: Uint8Array;
}

export interface ReduceTask extends StepTask {
  kind: "reduce";
  runs: Run[];
  range: KeyRange;
  part: number;
  /** Those of all map tasks in one. */
  dictionary?: Set<string>;
}

/** Makes one run of several. */
export interface MergeTask {
  kind: "merge";
  runs: Run[];
}

/** Makes Parquet row groups of some of the result. */
export interface EncodeTask {
  kind: "encode";
  rows: RowsToEncode;
}

export interface DescribeTask {
  kind: "describe";
  program: ProgramSpec;
}

export type Task = MapTask | ReduceTask | MergeTask | EncodeTask | DescribeTask;

/** One try at a task. */
export interface Attempt {
  task: Task;
  /** Counts from 1. */
  number: number;
  /** Every file that it writes has a path that begins with this. */
  pathPrefix: string;
  heartbeat: Int32Array;
}

/** A record in a task's input. A `relative` line counts from the task's first record. */
export interface Place {
  file: string;
  line: number;
  relative: boolean;
  text: string;
}

/** Where a record begins. */
export interface RecordPosition {
  inputIndex: number;
  offset: number;
}

export type PlacedReject = Place & { reason: string };

/** What a worker thread is sent. Without an attempt, it only gets ready. */
export interface ThreadOrder {
  /** The sizes that `kernels/kernel.ts` needs. All of a thread's orders have the same, unless it began with them. */
  room?: { kernelBytes: number; recordBytes: number; tableBytes?: number; isRoomiest: boolean };
  attempt?: Attempt;
}

export interface Failed {
  failure: Failure;
  place?: Place;
  /** Something that the task ran has died, so another attempt may succeed. */
  isTransient?: boolean;
  /** Set if a worker with more memory may succeed. See `ShortOfRoom.recordBytes`. */
  neededBytes?: number;
  /** Where the batch begins, if the failure is due to one of its records but does not say which. */
  batchAt?: RecordPosition;
  /** As in a MapResult, if the task got that far. */
  startedAt?: number;
  startState?: string;
  /** It guessed that its split starts in a run of NULs between two records. */
  startsInHole?: boolean;
}

/** What an attempt gave, and its entry in the job's statistics. */
export interface Outcome<Result> {
  result: Result | Failed;
  attempt: TaskStats;
}

export function failedBy(error: unknown): Failed {
  const neededBytes = error instanceof ShortOfRoom ? error.recordBytes : undefined;
  return { failure: toFailure(error), isTransient: error instanceof TaskError, neededBytes };
}

export interface StepResult {
  counters: Counters;
  userCounters: UserCounters;
  /** By the name of the output; the step's own is "part". */
  fragments: Map<string, Fragment>;
  /** A scratch folder whose files go into the output folder as they are. */
  extraFolder?: string;
  /** For a step that runs ahead of the job: plain data for the plan, and the runs that a reduce task has written. */
  findings?: unknown;
  reducedRuns?: Run[];
  /** For a job file: whether its code emitted anything, and what is wrong with it if no task of the phase did. */
  emits?: { any: boolean; mistake?: string };
  /** For a job file: the members that its aggregators take, each with whether some value had it. */
  soughtMembers?: Map<string, boolean>;
}

/** A value that a condition asked for with `=` or `!=`. */
export interface SoughtValue {
  /** What to write instead, if it is never found. */
  advice: string;
  field: string;
  value: string;
  isFound: boolean;
  /** A few values that the field had instead. */
  others: Set<string>;
}

export const MAX_OTHER_VALUES = 5;

export interface MapResult extends StepResult {
  runs: Run[];
  partitionBytes: number[];
  cutSamples: CutSample[];
  /** Texts that the program left out of its pairs, and needs again to read them. */
  dictionary: Set<string>;
  /** Where it took the first record to begin, and where the record after its last begins. */
  startedAt: number;
  endedAt: number;
  /** The scanner's state at those two places, if it has one. */
  startState?: string;
  endState?: string;
  /** If it reached its `limit`. The rest of the result is then of no use. */
  limitAt?: RecordPosition;
  /** Plain data for `PlannedJob.takeSummary`. */
  summary?: unknown;
  /** How long the mapper's `start` took. */
  setupMs: number;
  /** The line breaks that it passed in its last input, if it counted them. */
  lines: number;
  headers: (Omit<Header, "dataStart"> & { file: string })[];
  /** What it has counted for notices. See `Rows.tally`. */
  tallies: Map<string, number>;
  /** The first few, and a file of all as JSON lines if that was asked for. */
  rejects: PlacedReject[];
  rejectsPath?: string;
  /** The required fields that it met, and all fields of its first records if it missed any. */
  metFields: string[];
  seenFields: string[];
  /** Those of them that are at the top of the input. */
  topFields: string[];
  soughtValues: SoughtValue[];
  soughtArrays: Map<string, SoughtArray>;
  basis?: Basis;
  /** For a result from the cache: what the files in its rejects are called now. */
  newNames?: Map<string, string>;
}

export interface Results {
  map: MapResult;
  reduce: StepResult;
  merge: { run: Run };
  encode: EncodedRows;
  describe: { description: unknown };
}

export type ResultOf<T extends Task> = Results[T["kind"]];

export const SAMPLED_REJECTS = 20;
export const PART = "part";
