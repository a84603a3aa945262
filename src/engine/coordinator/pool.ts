import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { errorCode, fromFailure, LimitError, shortageOf, TaskError } from "../../core/errors.ts";
import type { TaskStats } from "../../core/stats.ts";
import { formatSize } from "../../core/units.ts";
import { counted } from "../../core/wording.ts";
import type { Inputs } from "../../input/input.ts";
import type { ProgramSpec } from "../task/step.ts";
import type { Failed, Outcome, ResultOf, Task } from "../task/task.ts";
import { BRIEF_MS, briefBytes } from "./brief-jobs.ts";
import { type Budget, budgetFor, divideForLongRecords } from "./budget.ts";
import type { Settings } from "./settings.ts";
import { weighsLess, workersFor } from "./splits.ts";
import type { Tracker } from "./tracker.ts";
import { TICK_MS, type Worker, Workers } from "./workers.ts";

/** A task can't always tell how much room it lacks. */
const ROOM_GROWTH = 2;

function describeTask(task: Task): string {
  if (task.kind === "map") return `the map task for ${task.splits[0].input.name}`;
  if (task.kind === "reduce") return `the reduce task for part ${task.part}`;
  return { merge: "a merge task", encode: "a task that encodes Parquet", describe: "loading the job" }[task.kind];
}

function attemptsOf(task: Task): number | undefined {
  return "step" in task ? task.step.attempts?.[task.kind] : undefined;
}

/** Runs tasks on the workers. It tries again when a thread dies or hangs, and on fewer workers when memory is short. */
export class Pool {
  readonly #firstBudget: Budget;
  readonly #workers: Workers;
  readonly #settings: Settings;
  readonly #tracker: Tracker;
  readonly #scratch: string;
  readonly #stop: AbortController;
  readonly #timer: NodeJS.Timeout;
  /** Those whose threads were ended for their memory. */
  readonly #evicted = new WeakSet<Worker>();
  #briefBytes: number;
  #heldBytes = 0;
  #attemptCount = 0;

  /** Aborting `stop` ends all tasks. The pool aborts it too, when memory runs out. */
  constructor(budget: Budget, settings: Settings, tracker: Tracker, scratch: string, stop: AbortController) {
    this.#firstBudget = budget;
    this.#settings = settings;
    this.#tracker = tracker;
    this.#scratch = scratch;
    this.#stop = stop;
    this.#briefBytes = briefBytes(settings, budget);
    this.#workers = new Workers(budget, settings, this.#briefBytes > 0);
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    stop.signal.addEventListener("abort", () => void this.close());
  }

  /** How the cap is divided now. Within a step, the workers only get fewer and their room larger. */
  get budget(): Budget {
    return this.#workers.budget;
  }

  /** How many tasks can run at once, for now. */
  get size(): number {
    return this.#workers.lendable;
  }

  get startedCount(): number {
    return this.#workers.all.filter(({ thread }) => thread.isStarted).length;
  }

  /** Some task waits for input that has not been read yet. */
  get isStarved(): boolean {
    return this.#workers.all.some(({ thread, busy }) => busy && thread.heartbeat.waiting);
  }

  /**
   * Judges how many workers the inputs are worth, by their size and by the `head` of any of them. Their threads start
   * up while the coordinator does something else.
   */
  warm(inputs: Inputs, head?: string): void {
    this.#briefBytes = Math.min(this.#briefBytes, briefBytes(this.#settings, this.budget, head));
    if (!weighsLess(inputs, this.#briefBytes)) this.#workers.useAll();
    for (const { thread } of this.#workers.all.slice(0, workersFor(inputs, this.size))) thread.start();
  }

  /** A pipe or a compressed file has turned out to hold at least so much. */
  noteInputBytes(bytes: number): void {
    if (bytes >= this.#briefBytes) this.#workers.useAll();
  }

  /** A step begins with as many workers as have room for what it holds. */
  beginStep(heldBytes: number): void {
    this.#heldBytes = heldBytes;
    const budget = budgetFor(this.#firstBudget, { recordBytes: 0, heldBytes });
    if (!isDeepStrictEqual(budget, this.budget)) this.#divide(budget);
  }

  /** New threads give back the pages that the map tasks have touched. Long records need them for their strings. */
  beginReducing(): void {
    if (this.budget.tableBytes !== undefined) void this.#workers.replace(this.budget);
  }

  #divide(budget: Budget): void {
    this.#settings.logger?.info({ workers: budget.workers, recordBytes: budget.recordBytes }, "dividing memory anew");
    void this.#workers.replace(budget);
  }

  /** Whether a task that failed on this worker will now get one with more room for its record. */
  #makeRoom({ budget }: Worker, neededBytes: number): boolean {
    const recordBytes = Math.max(neededBytes, ROOM_GROWTH * budget.recordBytes);
    const roomier = budgetFor(this.#firstBudget, { recordBytes, heldBytes: this.#heldBytes });
    if (roomier.recordBytes > this.budget.recordBytes) this.#divide(roomier);
    return this.budget.recordBytes > budget.recordBytes;
  }

  /** Each worker has its own copy of what a job's code sets up, so half of them may do. It throws if there was one. */
  #makeHeapRoom(workers: number): void {
    if (workers <= 1) {
      throw new LimitError(
        `the job's own code ran out of memory (it may hold about ${formatSize(this.#heapBytes)} in all)\n` +
          "Raise --memory, or hold less: read a key's values one at a time, or use an aggregator.",
      );
    }
    const half = Math.floor(workers / 2);
    if (half < this.budget.workers) this.#divide(divideForLongRecords(this.#firstBudget, half, this.#heldBytes));
  }

  get #heapBytes(): number {
    return this.budget.heapBytes * this.budget.workers;
  }

  /** Where all memory is the job's, this takes the place of V8's limit for each thread. */
  #watchProcess(rssBytes: number): void {
    const { all } = this.#workers;
    if (rssBytes <= this.#settings.memoryBytes + this.#heapBytes || this.#evicted.has(all[0])) return;
    this.#makeHeapRoom(this.startedCount);
    for (const worker of all) this.#evicted.add(worker);
    void this.#workers.stop();
  }

  #tick(): void {
    let runningBytes = 0;
    for (const { thread, busy, watchdog } of this.#workers.all) {
      if (!busy) continue;
      runningBytes += thread.heartbeat.doneBytes;
      watchdog.tick();
      if (watchdog.hasExpired && thread.isStarted) void thread.stop();
    }
    if (this.#tracker.nowMs > BRIEF_MS) this.#workers.useAll();
    try {
      const rssBytes = this.#tracker.sample(runningBytes);
      if (this.#settings.ownsProcess && this.startedCount > 0) this.#watchProcess(rssBytes);
    } catch (error) {
      this.#stop.abort(error);
    }
  }

  /** Loads a program in a worker, and returns its `description`. */
  readonly describe = async (program: ProgramSpec) => (await this.run({ kind: "describe", program })).description;

  /** Waits for a worker. A failure that the task itself reports is a result, unless more memory could mend it. */
  async attempt<T extends Task>(task: T): Promise<Outcome<ResultOf<T>>> {
    for (let isAgain = false; ; isAgain = true) {
      const outcome = await this.#workers.lend((worker) => this.#attemptOn(worker, task), isAgain);
      if (outcome) return outcome;
    }
  }

  /** The same, with a failure thrown. */
  async run<T extends Task>(task: T): Promise<ResultOf<T>> {
    const { result } = await this.attempt(task);
    if ("failure" in result) throw fromFailure(result.failure);
    return result as ResultOf<T>;
  }

  /** Returns nothing if the task must wait for a worker with more memory. That does not count as an attempt. */
  async #attemptOn<T extends Task>(worker: Worker, task: T): Promise<Outcome<ResultOf<T>> | undefined> {
    const { taskTimeoutMs, logger } = this.#settings;
    const attempts = attemptsOf(task) ?? this.#settings.attempts;
    const { signal } = this.#stop;
    for (let number = 1; ; number++) {
      signal.throwIfAborted();
      const startMs = this.#tracker.nowMs;
      const note = (outcome: TaskStats["outcome"]) =>
        this.#tracker.addAttempt({
          worker: worker.index,
          attempt: number,
          outcome,
          startMs,
          bytes: worker.thread.heartbeat.doneBytes,
        });
      worker.watchdog.reset();
      let cause: string;
      try {
        const pathPrefix = join(this.#scratch, `${this.#attemptCount++}-`);
        const result = (await worker.thread.run({ task, number, pathPrefix })) as ResultOf<T> | Failed;
        // A task can see its children die before its thread is ended.
        signal.throwIfAborted();
        if (!("failure" in result)) return { result, attempt: note("done") };
        const { neededBytes, isTransient } = result;
        if (this.#evicted.has(worker) || (neededBytes !== undefined && this.#makeRoom(worker, neededBytes)))
          return void note("discarded");
        if (!isTransient) return { result, attempt: note("failed") };
        cause = result.failure.message;
      } catch (error) {
        signal.throwIfAborted();
        if (errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY") {
          this.#makeHeapRoom(worker.budget.workers);
          this.#evicted.add(worker);
        }
        if (this.#evicted.has(worker)) return void note("discarded");
        if (shortageOf(error)) throw error;
        cause = worker.watchdog.hasExpired
          ? `it made no progress for ${taskTimeoutMs / 1000} s\nIf it only needs longer, raise --task-timeout.`
          : `its thread died (${(error as Error).message})\nDoes the job call process.exit?`;
        await worker.thread.stop();
      }
      note("failed");
      if (number === attempts)
        throw new TaskError(`${describeTask(task)} failed in ${counted(attempts, "attempt")}: ${cause}`);
      logger?.warn({ task: describeTask(task), attempt: number, cause: cause.split("\n")[0] }, "trying again");
    }
  }

  #closing: Promise<unknown> | undefined;

  close(): Promise<unknown> {
    clearInterval(this.#timer);
    return (this.#closing ??= this.#workers.stop());
  }
}
