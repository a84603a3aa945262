// Deals out the map tasks of a streamed step in input order. The tasks are short, so that their output fits a buffer.
import { clamp } from "../../core/units.ts";
import { type Input, type Inputs, mustBeSpooled, type Split } from "../../input/input.ts";
import type { Spool } from "../../input/spool.ts";
import type { RunningJob } from "./running-job.ts";
import {
  LEAST_TASK_BYTES,
  longestStream,
  MAX_PLANNED_SPLITS,
  type PlannedTask,
  splitSizeFor,
  totalWeight,
  weightOf,
} from "./splits.ts";
import { MAX_SPOOL_TASK_BYTES, type Spools } from "./spools.ts";
import type { TaskSizer } from "./task-sizer.ts";

/** What a slow pipe has brought waits so long for more, and then becomes a task, however little it is. */
const GATHER_MS = 100;
const SPLITS_PER_GROWN_TASK = 4;

/** A task grows only if the job is quick, and then has little need to give splits away. Each costs a call and a batch. */
function splitSizeOf(taskBytes: number): number {
  return taskBytes > 2 * LEAST_TASK_BYTES ? Math.ceil(taskBytes / SPLITS_PER_GROWN_TASK) : splitSizeFor(taskBytes);
}

export class StreamPlanner {
  /** The last task was cut short, since its pipe is slow. */
  isTrickling = false;
  readonly #job: RunningJob;
  readonly #inputs: Inputs;
  readonly #spools: Spools;
  readonly #sizer: TaskSizer;
  readonly #longestStream: number;
  readonly #workerShare: number;
  #leftWeight: number;
  /** The next split's input, and its start. */
  #index = 0;
  #start = 0;
  #spool: Spool | undefined;
  #gatheringSinceMs: number | undefined;

  constructor(job: RunningJob, inputs: Inputs, spools: Spools, sizer: TaskSizer) {
    this.#job = job;
    this.#inputs = inputs;
    this.#spools = spools;
    this.#sizer = sizer;
    this.#leftWeight = totalWeight(inputs);
    this.#workerShare = this.#leftWeight / job.pool.size;
    this.#longestStream = longestStream(this.#leftWeight, job.pool.budget.workers);
  }

  get isFinished(): boolean {
    return this.#index === this.#inputs.length && (this.#spool?.isUsedUp ?? true);
  }

  /** One task takes all of a stream that is not spooled, and writes nothing before it has ended. */
  #needsSpool(input: Input): boolean {
    if (mustBeSpooled(input)) return true;
    if (input.access !== "stream") return false;
    return totalWeight([input]) > Math.min(this.#longestStream, this.#sizer.fittingBytes);
  }

  /** The next task, if its splits are known yet. */
  next(): PlannedTask | undefined {
    if (this.#spool && !this.#spool.isUsedUp) return this.#nextFromSpool(this.#spool);
    if (this.isFinished) return undefined;
    const input = this.#inputs.at(this.#index)!;
    if (!this.#needsSpool(input)) return this.#nextFromFiles();
    this.#spool = this.#spools.start(input);
    this.#leftWeight -= totalWeight([input]);
    this.#index++;
    return undefined;
  }

  /** Tasks shrink towards the end, so that the workers finish together. A small rest goes with the last. */
  #taskBytes(leftBytes: number): number {
    const { bytes, leastBytes } = this.#sizer;
    const least = Math.max(LEAST_TASK_BYTES, Math.min(leastBytes, this.#workerShare));
    const share = Math.min(bytes, Math.max(least, leftBytes / this.#job.pool.size));
    return Math.ceil(leftBytes - share < Math.min(share, LEAST_TASK_BYTES) ? leftBytes : share);
  }

  #nextFromFiles(): PlannedTask {
    const { splitBytes } = this.#job.settings;
    if (splitBytes) return { splits: [this.#nextSplit(splitBytes)] };
    const taskBytes = this.#taskBytes(this.#leftWeight);
    const until = this.#leftWeight - taskBytes;
    const splits: Split[] = [];
    do splits.push(this.#nextSplit(splitSizeOf(taskBytes)));
    while (
      this.#leftWeight > until &&
      splits.length < MAX_PLANNED_SPLITS &&
      !this.isFinished &&
      !this.#needsSpool(this.#inputs.at(this.#index)!)
    );
    return { splits };
  }

  #nextSplit(splitBytes: number): Split {
    const input = this.#inputs.at(this.#index)!;
    const start = this.#start;
    const split = {
      input,
      start,
      end: input.access === "stream" ? Infinity : Math.min(start + splitBytes, input.bytes),
    };
    const isLast = split.end >= input.bytes;
    this.#start = isLast ? 0 : split.end;
    this.#index += Number(isLast);
    this.#leftWeight -= weightOf(split);
    return split;
  }

  #nextFromSpool(spool: Spool): PlannedTask | undefined {
    const { settings, tracker } = this.#job;
    const { readyBytes, ended } = spool;
    const ownBytes = ended ? this.#taskBytes(readyBytes) : this.#sizer.bytes;
    const wanted = settings.splitBytes ?? clamp(ownBytes, 1, MAX_SPOOL_TASK_BYTES);
    const isShort = readyBytes < wanted && !ended;
    if (isShort) {
      if (readyBytes === 0) return undefined;
      this.#gatheringSinceMs ??= tracker.nowMs;
      if (tracker.nowMs - this.#gatheringSinceMs < GATHER_MS && !this.#spools.hasFailed) return undefined;
    }
    this.isTrickling = isShort;
    this.#gatheringSinceMs = undefined;
    return { splits: spool.take(wanted, settings.splitBytes ?? splitSizeOf(Math.min(wanted, readyBytes))) };
  }
}
