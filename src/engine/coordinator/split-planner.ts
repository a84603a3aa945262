// Deals out the map tasks of a step with a shuffle, or with fixed tasks, in input order. The tasks are few and long.
import { stretchOf } from "../../core/paged-list.ts";
import { type Input, type Inputs, mustBeSpooled } from "../../input/input.ts";
import type { Step } from "../task/step.ts";
import type { RunningJob } from "./running-job.ts";
import { evenTasks, INFLATION, longestStream, type PlannedTask, splitsOf, totalWeight } from "./splits.ts";
import { SpoolTasks } from "./spool-tasks.ts";
import type { Spools } from "./spools.ts";

export class SplitPlanner {
  readonly #job: RunningJob;
  readonly #step: Step;
  readonly #spools: Spools;
  readonly #spoolAbove: number;
  readonly #inputs: Inputs;
  /** The first input that has no tasks yet. */
  #index = 0;
  #tasks: Iterator<PlannedTask> = [].values();
  #spool: SpoolTasks | undefined;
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
      step.light || step.topOnly ? Infinity : longestStream(totalWeight(inputs), job.pool.budget.workers) / INFLATION;
  }

  #needsSpool(input: Input): boolean {
    return mustBeSpooled(input) || (input.access === "stream" && input.bytes > this.#spoolAbove);
  }

  /** The next task, if its splits are known yet. */
  next(): PlannedTask | undefined {
    while (!this.isFinished) {
      if (this.#spool && !this.#spool.isFinished) return this.#nextFromSpool(this.#spool);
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
    if (this.#index === start)
      this.#spool = new SpoolTasks(this.#job, this.#spools.start(this.#inputs.at(this.#index++)!));
    else if (!splitBytes) this.#tasks = evenTasks(inputs, pool.size, pool.startedCount);
    else {
      this.#tasks = (function* () {
        for (const split of splitsOf(inputs, splitBytes)) yield { splits: [split] };
      })();
    }
  }

  #nextFromSpool(spool: SpoolTasks): PlannedTask | undefined {
    const task = spool.next();
    if (task && this.#step.topOnly) this.isFinished = this.#spools.isSatisfied = true;
    return task;
  }
}
