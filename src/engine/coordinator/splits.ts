// Cuts inputs into splits, and groups the splits into map tasks.
import { sum } from "../../core/sum.ts";
import { clamp, MIB } from "../../core/units.ts";
import type { Input, Split } from "../../input/input.ts";
import type { MapResult, MapTask } from "../task/task.ts";

/** Less is not worth starting another worker for, unless the job proves slow. */
export const LEAST_TASK_BYTES = 2 * MIB;
/** A worker that runs already is worth giving this much. */
const LEAST_WARM_TASK_BYTES = LEAST_TASK_BYTES / 8;
/** Splits are small, so that a task can give some away at a late moment. */
const SPLITS_PER_TASK = 64;
/** A task holds a copy of each of its inputs, and so does the coordinator until the task is accepted. */
export const MAX_PLANNED_SPLITS = 4096;
const LEAST_SPLIT_BYTES = 256;
const MAX_SPLIT_BYTES = 8 * MIB;
/** Guesses, for balancing only: how much text a stored byte of a stream holds, and what opening a file costs. */
export const INFLATION = 5;
const FILE_COST_BYTES = 16_384;

export interface PlannedTask extends Pick<MapTask, "splits" | "knownStart" | "number"> {
  /** Its result, if the cache has that. */
  cached?: MapResult;
}

/** It can be read at any offset, and its size is that of its text. */
export function isSplittable({ access }: Input): boolean {
  return access === "file" || access === "spool";
}

/** Nothing if some input is compressed or piped. */
export function knownTextBytes(inputs: Iterable<Input>): number | undefined {
  const bytes = sum(inputs, (input) => (isSplittable(input) ? input.bytes : NaN));
  return Number.isNaN(bytes) ? undefined : bytes;
}

/** An estimate of the work in a split, in bytes of text. */
export function weightOf({ input, start, end }: Split): number {
  const streamBytes = input.member?.zip?.bytes ?? input.bytes * INFLATION;
  return (input.access === "stream" ? streamBytes : end - start) + (start === 0 ? FILE_COST_BYTES : 0);
}

export function totalWeight(inputs: Iterable<Input>): number {
  return sum(inputs, (input) => weightOf({ input, start: 0, end: input.bytes }));
}

/** It looks at no more inputs than it must. */
export function weighsLess(inputs: Iterable<Input>, bytes: number): boolean {
  for (const input of inputs) if ((bytes -= totalWeight([input])) <= 0) return false;
  return true;
}

/** A stream with more text would keep the other workers waiting for the one task that reads it. */
export function longestStream(weight: number, workers: number): number {
  return Math.max(2 * LEAST_TASK_BYTES, (1.5 * weight) / workers);
}

export function splitSizeFor(taskBytes: number): number {
  return clamp(Math.ceil(taskBytes / SPLITS_PER_TASK), LEAST_SPLIT_BYTES, MAX_SPLIT_BYTES);
}

/** How many workers the inputs can keep busy from the start. */
export function workersFor(inputs: Iterable<Input>, most: number, leastBytes = LEAST_TASK_BYTES): number {
  let [readers, weight] = [0, 0];
  for (const input of inputs) {
    readers += input.access === "file" ? most : 1;
    weight += totalWeight([input]);
    if (readers >= most && weight >= most * leastBytes) break;
  }
  return clamp(Math.floor(weight / leastBytes), 1, Math.min(most, readers));
}

/** In input order. An empty input has one split, and so has a stream, which only one task can decode. */
export function* splitsOf(inputs: Iterable<Input>, splitBytes: number): Generator<Split> {
  for (const input of inputs) {
    if (input.access === "stream") yield { input, start: 0, end: Infinity };
    else
      for (let start = 0; start === 0 || start < input.bytes; start += splitBytes)
        yield { input, start, end: Math.min(start + splitBytes, input.bytes) };
  }
}

/**
 * One task for each worker, as equal as they can be: a task's table combines more the longer it lives. `started` is how
 * many of the workers run already.
 */
export function* evenTasks(inputs: Iterable<Input>, workers: number, started = 1): Generator<PlannedTask> {
  const total = totalWeight(inputs);
  const taskWeight = total / Math.max(workersFor(inputs, workers), workersFor(inputs, started, LEAST_WARM_TASK_BYTES));
  let task: Split[] = [];
  let room = taskWeight;
  for (const split of splitsOf(inputs, splitSizeFor(total / workers))) {
    if (task.length === MAX_PLANNED_SPLITS || (task.length > 0 && weightOf(split) / 2 > room)) {
      yield { splits: task };
      task = [];
      room = Math.max(room + taskWeight, taskWeight / 2);
    }
    task.push(split);
    room -= weightOf(split);
  }
  if (task.length > 0) yield { splits: task };
}
