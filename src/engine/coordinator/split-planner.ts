// Deals out the map tasks of a step with a shuffle, or with fixed tasks, in input order. The tasks are few and long.
import { stretchOf } from "../../core/paged-list.ts";
import { type Input, type Inputs, mustBeSpooled } from "../../input/input.ts";
import type { Spool } from "../../input/spool.ts";
import type { Step } from "../task/step.ts";
import type { RunningJob } from "./running-job.ts";
import {
  evenTasks,
  INFLATION,
  LEAST_TASK_BYTES,
  longestStream,
  type PlannedTask,
  splitsOf,
  totalWeight,
} from "./splits.ts";
import { MAX_SPOOL_TASK_BYTES, SPOOL_SPLIT_BYTES, type Spools } from "./spools.ts";

export class SplitPlanner {
  readonly #job: RunningJob;
  readonly #step: Step;
  readonly #spools: Spools;
  readonly #spoolAbove: number;
  readonly #inputs: Inputs;
  /** The first input that has no tasks yet. */
  #index = 0;
  #tasks: Iterator<PlannedTask> = [].values();
  #spool: Spool | undefined;
  #spoolTaskBytes = LEAST_TASK_BYTES;
  isFinished = false;

  constructor(job: RunningJob, step: Step, inputs: Inputs, spools: Spools) {
    this.#job = job;
    this.#step = step;
    this.#spools = spools;
    this.#inputs = step.topOnly?.map((index) => inputs.at(index)!) ?? inputs;
    if (step.fixedTasks) {
      this.#inputs = [];
      this.#tasks = step.fixedTasks.values();
    }
    this.#spoolAbove =
      step.light || step.topOnly ? Infinity : longestStream(totalWeight(inputs), job.pool.size) / INFLATION;
  }

  #needsSpool(input: Input): boolean {
    return mustBeSpooled(input) || (input.access === "stream" && input.bytes > this.#spoolAbove);
  }

  /** The next task, if its splits are known yet. */
  next(): PlannedTask | undefined {
    while (!this.isFinished) {
      if (this.#spool && !this.#spool.isUsedUp) return this.#nextFromSpool(this.#spool);
      const task = this.#tasks.next();
      if (!task.done) return task.value;
      if (this.#index === this.#inputs.length) this.isFinished = true;
      else this.#planMore();
    }
    return undefined;
  }

  #planMore(): void {
    const { settings, pool } = this.#job;
    const start = this.#index;
    while (this.#index < this.#inputs.length && !this.#needsSpool(this.#inputs.at(this.#index)!)) this.#index++;
    const inputs = stretchOf(this.#inputs, start, this.#index);
    const splitBytes = this.#step.topOnly ? Infinity : settings.splitBytes;
    if (this.#index === start) {
      this.#spool = this.#spools.start(this.#inputs.at(this.#index++)!);
      this.#spoolTaskBytes = LEAST_TASK_BYTES;
    } else if (!splitBytes) this.#tasks = evenTasks(inputs, pool.size);
    else {
      this.#tasks = (function* () {
        for (const split of splitsOf(inputs, splitBytes)) yield { splits: [split] };
      })();
    }
  }

  /** Each task is twice as long as the one before, since each costs a spill. */
  #nextFromSpool(spool: Spool): PlannedTask | undefined {
    const { readyBytes, ended } = spool;
    const { splitBytes } = this.#job.settings;
    const wanted = splitBytes ?? this.#spoolTaskBytes;
    if (readyBytes < wanted && !ended) return undefined;
    this.#spoolTaskBytes = Math.min(2 * this.#spoolTaskBytes, MAX_SPOOL_TASK_BYTES);
    this.isFinished = this.#spools.isSatisfied = Boolean(this.#step.topOnly);
    const lastShare = Math.max(LEAST_TASK_BYTES, Math.ceil(readyBytes / this.#job.pool.size));
    const bytes = ended && !splitBytes ? Math.min(wanted, lastShare) : wanted;
    return { splits: spool.take(bytes, splitBytes ?? SPOOL_SPLIT_BYTES) };
  }
}
