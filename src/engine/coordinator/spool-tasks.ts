// Deals out the map tasks on one spool, for a step with a shuffle.
import type { Spool } from "../../input/spool.ts";
import type { RunningJob } from "./running-job.ts";
import { LEAST_TASK_BYTES, type PlannedTask } from "./splits.ts";
import { MAX_SPOOL_TASK_BYTES, SPOOL_SPLIT_BYTES } from "./spools.ts";

export class SpoolTasks {
  readonly #job: RunningJob;
  readonly #spool: Spool;
  #taskBytes = LEAST_TASK_BYTES;

  constructor(job: RunningJob, spool: Spool) {
    this.#job = job;
    this.#spool = spool;
  }

  get isFinished(): boolean {
    return this.#spool.isUsedUp;
  }

  /** The next task, if enough has come. Each is twice as long as the one before, since each costs a spill. */
  next(): PlannedTask | undefined {
    const { readyBytes, ended } = this.#spool;
    const { splitBytes } = this.#job.settings;
    const wanted = splitBytes ?? this.#taskBytes;
    if (readyBytes < wanted && !ended) return undefined;
    this.#taskBytes = Math.min(2 * this.#taskBytes, MAX_SPOOL_TASK_BYTES);
    const lastShare = Math.max(LEAST_TASK_BYTES, Math.ceil(readyBytes / this.#job.pool.size));
    const bytes = ended && !splitBytes ? Math.min(wanted, lastShare) : wanted;
    return { splits: this.#spool.take(bytes, splitBytes ?? SPOOL_SPLIT_BYTES) };
  }
}
