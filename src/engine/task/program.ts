import type { RecordReader } from "../../input/reader.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { MapContext } from "./map-context.ts";
import type { ProgramSpec } from "./step.ts";
import type { TaskContext } from "./task-context.ts";
import type { RecordPosition, ReduceTask } from "./task.ts";

/** What a step does with records and pairs. Built-in commands and job files are all programs. */
export interface Program {
  /** For the job's plan. Plain data. */
  description?: unknown;
  createMapper(context: MapContext): Mapper;
  reduce?(pairs: Pairs, context: TaskContext<ReduceTask>): void | Promise<void>;
  /** If several keys make one group: how many of a key's first bytes decide it. The key may be cut off anywhere. */
  groupBytes?(key: Buffer): number;
}

export interface Mapper {
  /** From `context.read`. */
  reader: RecordReader;
  /** Runs once the first split is open. */
  start?(): void | Promise<void>;
  /** Takes the reader's batch. */
  map(): void | Promise<void>;
  finish(): void | Promise<void>;
  /** It needs no more input. */
  isSatisfied?: boolean;
  /** As in a MapResult. */
  limitAt?: RecordPosition;
  summary?: unknown;
  /** The row of the batch that an error is about, or -1. */
  currentRow?: number;
}

/** Loading may use kernel memory, which the task then starts afresh. */
export type LoadProgram = (spec: ProgramSpec) => Promise<Program>;
