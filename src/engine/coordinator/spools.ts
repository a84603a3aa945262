// The spools of one map phase. They are filled one after another, in input order.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "../../core/units.ts";
import type { Input } from "../../input/input.ts";
import { Spool } from "../../input/spool.ts";
import type { RunningJob } from "./running-job.ts";

export const SPOOL_SPLIT_BYTES = MIB / 4;
/** A task on a spool grows to this. It bounds the scratch space. */
export const MAX_SPOOL_TASK_BYTES = 64 * MIB;
const PACE_MS = 5;

export class Spools {
  /** No more of the input is wanted, unless a running task waits for it. */
  isSatisfied = false;
  readonly #job: RunningJob;
  readonly #isStreamed: boolean;
  readonly #wake: () => void;
  readonly #byInput = new Map<number, Spool>();
  #failure: { error: unknown } | undefined;

  /** `wake` is called when a spool has grown by much, has ended or has failed. */
  constructor(job: RunningJob, isStreamed: boolean, wake: () => void) {
    this.#job = job;
    this.#isStreamed = isStreamed;
    this.#wake = wake;
  }

  /** Its splits begin at the position `from`. */
  start(input: Input, from = 0): Spool {
    const { settings, scratch, streams, pool, signal } = this.#job;
    const spooling = { path: join(scratch, `spool${input.index}-`), isStreamed: this.#isStreamed };
    const spool = new Spool(input, spooling, Math.min(settings.maxRecordBytes, settings.memoryBytes));
    if (from > 0) spool.skipTo(from);
    this.#byInput.set(input.index, spool);
    const aheadBytes = Math.max(2 * MAX_SPOOL_TASK_BYTES, settings.splitBytes ?? 0);
    const pace = async (bytes: number) => {
      pool.noteInputBytes(bytes);
      this.#wake();
      while ((this.isSatisfied || spool.readyBytes > aheadBytes) && !pool.isStarved)
        await sleep(PACE_MS, undefined, { signal });
    };
    streams
      .open(input)
      .then((chunks) => spool.fill(chunks, pace))
      .catch((error) => (this.#failure = { error }))
      .then(this.#wake);
    return spool;
  }

  /** Tells that the input is done with for good up to this position. */
  release(input: Input, position: number): void {
    this.#byInput.get(input.index)?.release(position);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Throws if filling a spool has failed. */
  check(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
