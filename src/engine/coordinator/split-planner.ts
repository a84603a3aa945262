// Deals out this machine's map tasks in input order, and spools the inputs that tasks can't read at any offset.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "../../core/units.ts";
import type { Input, Split } from "../../input/input.ts";
import { Spool } from "../../input/spool.ts";
import type { Step } from "../task/step.ts";
import type { RunningJob } from "./running-job.ts";
import { evenTasks, INFLATION, LEAST_TASK_BYTES, type PlannedTask, splitsOf, totalWeight } from "./splits.ts";

const SPOOL_SPLIT_BYTES = MIB / 4;
/** A task on a spool grows to this. It bounds the scratch space, at the price of a spill each. */
const MAX_SPOOL_TASK_BYTES = 64 * MIB;

export class SplitPlanner {
  readonly #job: RunningJob;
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
  constructor(job: RunningJob, step: Step, inputs: Input[], wake: () => void) {
    this.#job = job;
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
    const share = Math.max(2 * LEAST_TASK_BYTES, (1.5 * totalWeight(inputs)) / job.pool.size);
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
    const { settings, pool } = this.#job;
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
    const { settings, scratch, streams, pool, signal } = this.#job;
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
    const { settings, pool } = this.#job;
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
