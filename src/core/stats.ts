import type { RecordPlace } from "./errors.ts";

/** The engine's own counts. Only attempts that succeeded are counted. */
export interface Counters {
  inputBytes: number;
  /** Those of `inputBytes` that were not mapped again, since `--cache` had their results. */
  cachedBytes: number;
  mapInputRecords: number;
  mapOutputRecords: number;
  reduceInputGroups: number;
  outputRecords: number;
  outputBytes: number;
  badRecords: number;
  /** Records that `--regex` did not match. */
  unmatchedRecords: number;
  /** Records for which `--lookup` had no row. */
  lookupMisses: number;
  spills: number;
  spilledBytes: number;
}

/**
 * `join` is a pass ahead of the job: over a large lookup table, the input's keys, or the names of its fields.
 * `merge` is an extra pass over spill files, made only when a reducer could not read them all at once. `encode` makes
 * a Parquet file of the rows.
 */
export type PhaseName = "plan" | "join" | "map" | "merge" | "reduce" | "encode" | "commit";

/** Times are milliseconds since the job began. `step` counts the steps of a chain from 0. */
export interface PhaseStats {
  name: PhaseName;
  step: number;
  startMs: number;
  endMs: number;
}

/** One attempt at one task. */
export interface TaskStats extends PhaseStats {
  worker: number;
  attempt: number;
  outcome: "done" | "failed" | "discarded";
  /** Input bytes for a map task, spill bytes for the others. */
  bytes: number;
}

/** One step of a chain. What a step writes is what the next one reads. */
export interface StepStats {
  counters: Counters;
}

export interface PartitionStats {
  step: number;
  partition: number;
  bytes: number;
}

export interface InputStats {
  name: string;
  /** As stored; 0 for a pipe. */
  bytes: number;
  /** Compressed files, pipes and other encodings than UTF-8 are read from front to back by one thread. */
  splittable: boolean;
}

/** A bad record that was left out. */
export interface Reject {
  file: string;
  line: number;
  reason: string;
  text: string;
}

/** Where and when a job ran, for those who read its figures later. */
export interface Environment {
  /** mapfold's. */
  version: string;
  /** Without what may be secret, such as the values of `-D`. A call of the library has none. */
  commandLine?: string[];
  /** When it began, in UTC. */
  date: string;
  processor: string;
  /** What the process may use, container limits included. */
  cores: number;
  memoryBytes: number;
  system: string;
  node: string;
}

/** What `sort --check` found. */
export interface OrderCheck {
  isSorted: boolean;
  records: number;
  /** 16 hexadecimal digits: the sum of the records' XXH64 hashes, modulo 2^64. */
  checksum: string;
  /** The first record whose key is less than that of the one before. */
  outOfOrder?: RecordPlace;
}

/** What `runJob` returns and `--stats` writes. The names are stable. */
export interface Stats {
  job: string;
  /** Only if the option `stats` is given. */
  environment?: Environment;
  elapsedMs: number;
  workers: number;
  memoryCapBytes: number;
  peakRssBytes: number;
  /** `inputBytes` and `mapInputRecords` count the job's input alone. The rest add up over the steps. */
  counters: Counters;
  steps: StepStats[];
  userCounters: Record<string, number>;
  /** For a streaming job: the same counters, by group and then by name. */
  counterGroups?: Record<string, Record<string, number>>;
  /** How many inputs there were, and the first 10,000 of them. */
  inputCount: number;
  inputs: InputStats[];
  phases: PhaseStats[];
  tasks: TaskStats[];
  partitions: PartitionStats[];
  /** Resident memory over time, at most a few hundred samples. */
  memory: { atMs: number; rssBytes: number }[];
  /** The first few rejects. */
  rejects: Reject[];
  /** Things the user should know, such as a title that was passed over. The command prints them on stderr. */
  notices: string[];
  check?: OrderCheck;
}

export interface Progress {
  phase: PhaseName;
  step: number;
  steps: number;
  doneBytes: number;
  /** Unknown while a pipe or a compressed file is being read. */
  totalBytes: number | undefined;
  elapsedMs: number;
}

export function zeroCounters(): Counters {
  return {
    inputBytes: 0,
    cachedBytes: 0,
    mapInputRecords: 0,
    mapOutputRecords: 0,
    reduceInputGroups: 0,
    outputRecords: 0,
    outputBytes: 0,
    badRecords: 0,
    unmatchedRecords: 0,
    lookupMisses: 0,
    spills: 0,
    spilledBytes: 0,
  };
}

export function addCounters(total: Counters, more: Counters, times = 1): void {
  for (const name of Object.keys(total) as (keyof Counters)[]) total[name] += times * more[name];
}
