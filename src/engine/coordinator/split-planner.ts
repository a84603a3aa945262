// Cuts the inputs into splits, and deals them out to map tasks in input order.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../../core/sum.ts";
import { clamp, MIB } from "../../core/units.ts";
import type { Input, Split } from "../../input/input.ts";
import { Spool } from "../../input/spool.ts";
import { MAX_TASK_SPLITS } from "../task/claim.ts";
import type { Step } from "../task/step.ts";
import type { MapTask } from "../task/task.ts";
import type { RunningJob } from "./running-job.ts";

/** Less is not worth starting another worker for, unless the job proves slow. */
const LEAST_TASK_BYTES = 2 * MIB;
/** Splits are small, so that a task can give some away at a late moment. */
const SPLITS_PER_WORKER = 64;
const LEAST_SPLIT_BYTES = 256;
const MAX_SPLIT_BYTES = 8 * MIB;
const SPOOL_SPLIT_BYTES = MIB / 4;
/** A task on a spool grows to this. It bounds the scratch space, at the price of a spill each. */
const MAX_SPOOL_TASK_BYTES = 64 * MIB;
/** Guesses, for balancing only: how much text a stored byte of a stream holds, and what opening a file costs. */
const INFLATION = 5;
const FILE_COST_BYTES = 16_384;

export type PlannedTask = Pick<MapTask, "splits" | "knownStart" | "number">;

export function weightOf({ input, start, end }: Split): number {
  return (input.access === "stream" ? input.bytes * INFLATION : end - start) + (start === 0 ? FILE_COST_BYTES : 0);
}

export function totalWeight(inputs: readonly Input[]): number {
  return sum(inputs, (input) => weightOf({ input, start: 0, end: input.bytes }));
}

/** How many workers the inputs can keep busy from the start. */
export function workersFor(inputs: readonly Input[], most: number): number {
  const readers = inputs.some(({ access }) => access === "file") ? most : Math.min(most, inputs.length);
  return clamp(Math.floor(totalWeight(inputs) / LEAST_TASK_BYTES), 1, readers);
}

function* splitsOf(inputs: readonly Input[], splitBytes: number): Generator<Split> {
  for (const input of inputs) {
    if (input.access === "stream") yield { input, start: 0, end: Infinity };
    else
      for (let start = 0; start === 0 || start < input.bytes; start += splitBytes)
        yield { input, start, end: Math.min(start + splitBytes, input.bytes) };
  }
}

/** One task for each worker, as equal as they can be: a task's table combines more the longer it lives. */
function* evenTasks(inputs: readonly Input[], workers: number): Generator<PlannedTask> {
  const total = totalWeight(inputs);
  const taskWeight = total / workersFor(inputs, workers);
  let task: Split[] = [];
  let room = taskWeight;
  for (const split of splitsOf(
    inputs,
    clamp(Math.ceil(total / workers / SPLITS_PER_WORKER), LEAST_SPLIT_BYTES, MAX_SPLIT_BYTES),
  )) {
    if (task.length === MAX_TASK_SPLITS || (task.length > 0 && weightOf(split) / 2 > room)) {
      yield { splits: task };
      task = [];
      room = Math.max(room + taskWeight, taskWeight / 2);
    }
    task.push(split);
    room -= weightOf(split);
  }
  if (task.length > 0) yield { splits: task };
}

export class SplitPlanner {
  readonly #run: RunningJob;
  readonly #step: Step;
  readonly #wake: () => void;
  readonly #spoolAbove: number;
  #inputs: Input[];
  #tasks: Iterator<PlannedTask> = [].values();
  #spool: Spool | undefined;
  readonly #spools = new Map<number, Spool>();
  #spoolTaskBytes = LEAST_TASK_BYTES;
  #failure: { error: unknown } | undefined;
  isFinished = false;

  /** `wake` is called whenever `next` may have something new. */
  constructor(run: RunningJob, step: Step, inputs: Input[], wake: () => void) {
    this.#run = run;
    this.#step = step;
    this.#wake = wake;
    this.#inputs = step.topOnly
      ? inputs.filter(({ access, bytes }) => access === "pipe" || bytes > 0).slice(0, 1)
      : inputs;
    if (step.fixedTasks) {
      this.#inputs = [];
      this.#tasks = step.fixedTasks.map(({ split, ...rest }) => ({ splits: [split], ...rest })).values();
    }
    // A stream that is more than one worker's share would keep the others waiting.
    const share = Math.max(2 * LEAST_TASK_BYTES, (1.5 * totalWeight(inputs)) / run.pool.size);
    this.#spoolAbove = step.light || step.topOnly ? Infinity : share / INFLATION;
  }

  #needsSpool({ access, bytes }: Input): boolean {
    return access === "pipe" || (access === "stream" && bytes > this.#spoolAbove);
  }

  /** The next task, if its splits are known yet. */
  next(): PlannedTask | undefined {
    this.check();
    while (!this.isFinished) {
      if (this.#spool && (!this.#spool.ended || this.#spool.readySplits > 0)) return this.#nextFromSpool(this.#spool);
      const task = this.#tasks.next();
      if (!task.done) return task.value;
      if (this.#inputs.length === 0) this.isFinished = true;
      else this.#planMore();
    }
    return undefined;
  }

  #planMore(): void {
    const { settings, pool } = this.#run;
    const spooled = this.#inputs.findIndex((input) => this.#needsSpool(input));
    const inputs = this.#inputs.slice(0, spooled < 0 ? Infinity : Math.max(1, spooled));
    this.#inputs = this.#inputs.slice(inputs.length);
    const splitBytes = this.#step.topOnly ? Infinity : settings.splitBytes;
    if (spooled === 0) this.#startSpool(inputs[0]);
    else if (!splitBytes) this.#tasks = evenTasks(inputs, pool.size);
    else {
      this.#tasks = (function* () {
        for (const split of splitsOf(inputs, splitBytes)) yield { splits: [split] };
      })();
    }
  }

  #startSpool(input: Input): void {
    const { settings, scratch, streams, pool, signal } = this.#run;
    const splitBytes = settings.splitBytes ?? SPOOL_SPLIT_BYTES;
    const headBytes = Math.min(settings.maxRecordBytes, settings.memoryBytes);
    const spool = (this.#spool = new Spool(input, join(scratch, `spool${input.index}-`), splitBytes, headBytes));
    this.#spools.set(input.index, spool);
    this.#spoolTaskBytes = LEAST_TASK_BYTES;
    const isFarAhead = () => this.isFinished || spool.readySplits * splitBytes > 2 * MAX_SPOOL_TASK_BYTES;
    const pace = async () => {
      this.#wake();
      while (isFarAhead() && !pool.isStarved) await sleep(5, undefined, { signal });
    };
    streams
      .open(input)
      .then((chunks) => spool.fill(chunks, pace))
      .catch((error) => (this.#failure = { error }))
      .then(this.#wake);
  }

  #nextFromSpool(spool: Spool): PlannedTask | undefined {
    const { readySplits, ended } = spool;
    const { settings, pool } = this.#run;
    const wanted = settings.splitBytes ? 1 : this.#spoolTaskBytes / SPOOL_SPLIT_BYTES;
    if (readySplits < wanted && !ended) return undefined;
    this.#spoolTaskBytes = Math.min(2 * this.#spoolTaskBytes, MAX_SPOOL_TASK_BYTES);
    this.isFinished = Boolean(this.#step.topOnly);
    const lastShare = Math.max(LEAST_TASK_BYTES / SPOOL_SPLIT_BYTES, Math.ceil(readySplits / pool.size));
    return { splits: spool.take(ended ? Math.min(wanted, lastShare) : wanted) };
  }

  /** Tells that all splits up to this one are done with for good. */
  release({ input, end }: Split): void {
    this.#spools.get(input.index)?.release(end);
  }

  /** Throws if reading a spool has failed, since a task may be waiting for it. */
  check(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
