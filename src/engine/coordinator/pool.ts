import { join } from "node:path";
import { errorCode, fromFailure, LimitError, shortageOf, TaskError } from "../../core/errors.ts";
import type { TaskStats } from "../../core/stats.ts";
import { formatSize, GIB } from "../../core/units.ts";
import { Watchdog } from "../../core/watchdog.ts";
import { counted } from "../../core/wording.ts";
import type { ProgramSpec } from "../task/step.ts";
import type { Failed, Outcome, ResultOf, Task } from "../task/task.ts";
import { type Budget, budgetFor, hasRoom } from "./budget.ts";
import type { Settings } from "./settings.ts";
import { Thread } from "./thread.ts";
import type { Tracker } from "./tracker.ts";

const TICK_MS = 20;

interface Worker {
  thread: Thread;
  isBusy: boolean;
  watchdog: Watchdog;
}

function describeTask(task: Task): string {
  if (task.kind === "map") return `the map task for ${task.splits[0].input.name}`;
  return task.kind === "reduce"
    ? `the reduce task for part ${task.part}`
    : task.kind === "merge"
      ? "a merge task"
      : "loading the job";
}

function attemptsOf(task: Task): number | undefined {
  return "step" in task ? task.step.attempts?.[task.kind] : undefined;
}

/** Runs tasks on the workers, and tries again when a thread dies or hangs. */
export class Pool {
  /** How the cap is divided now. */
  budget: Budget;
  readonly #firstBudget: Budget;
  #workers: Worker[];
  readonly #waiting: (() => void)[] = [];
  readonly #settings: Settings;
  readonly #tracker: Tracker;
  readonly #scratch: string;
  readonly #stop: AbortController;
  readonly #timer: NodeJS.Timeout;
  readonly #heapBytes: number;
  #attemptCount = 0;

  /** Aborting `stop` ends all tasks. The pool aborts it too, when memory runs out. */
  constructor(budget: Budget, settings: Settings, tracker: Tracker, scratch: string, stop: AbortController) {
    this.budget = this.#firstBudget = budget;
    this.#settings = settings;
    this.#tracker = tracker;
    this.#scratch = scratch;
    this.#stop = stop;
    this.#heapBytes = budget.heapBytes * budget.workers;
    this.#workers = this.#makeWorkers();
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    stop.signal.addEventListener("abort", () => void this.close());
  }

  #makeWorkers(): Worker[] {
    const { budget } = this;
    const settings = this.#settings;
    // V8 aborts the whole process when one large allocation crosses a thread's limit. Where all memory is the job's,
    // that limit is set out of reach, and the pool watches the process instead.
    const heapBytes = settings.ownsProcess ? 2 * (settings.memoryBytes + this.#heapBytes) + GIB : budget.heapBytes;
    return Array.from({ length: this.size }, () => {
      const thread = new Thread({ ...budget, heapBytes, closesFiles: !settings.ownsProcess });
      return { thread, isBusy: false, watchdog: new Watchdog(thread.heartbeat, TICK_MS, settings.taskTimeoutMs) };
    });
  }

  get size(): number {
    return this.budget.workers;
  }

  /** Replaces the workers by fewer if each must hold more than it has room for. No task may be running. */
  async beginStep(heldBytes: number): Promise<void> {
    const needed = { recordBytes: 0, heldBytes };
    const budget = budgetFor(this.#firstBudget, needed);
    if (budget.workers <= this.size && hasRoom(this.budget, needed)) return;
    await Promise.all(this.#workers.map(({ thread }) => thread.stop()));
    this.budget = budget;
    this.#workers = this.#makeWorkers();
  }

  get startedCount(): number {
    return this.#workers.filter(({ thread }) => thread.isStarted).length;
  }

  /** Some task waits for input that has not been read yet. */
  get isStarved(): boolean {
    return this.#workers.some(({ thread, isBusy }) => isBusy && thread.heartbeat.waiting);
  }

  /** Lets so many threads start up while the coordinator does something else. */
  warm(count: number): void {
    for (const { thread } of this.#workers.slice(0, count)) thread.start();
  }

  #outOfHeap(): LimitError {
    return new LimitError(
      `the job's own code ran out of memory (it may hold about ${formatSize(this.#heapBytes)} in all)\n` +
        "Raise --memory, or hold less: read a key's values one at a time, or use an aggregator.",
    );
  }

  #tick(): void {
    let runningBytes = 0;
    for (const { thread, isBusy, watchdog } of this.#workers) {
      if (!isBusy) continue;
      runningBytes += thread.heartbeat.doneBytes;
      watchdog.tick();
      if (watchdog.hasExpired && thread.isStarted) void thread.stop();
    }
    try {
      const rssBytes = this.#tracker.sample(runningBytes);
      if (this.#settings.ownsProcess && rssBytes > this.#settings.memoryBytes + this.#heapBytes)
        throw this.#outOfHeap();
    } catch (error) {
      this.#stop.abort(error);
    }
  }

  /** Loads a program in a worker, and returns its `description`. */
  readonly describe = async (program: ProgramSpec) => (await this.run({ kind: "describe", program })).description;

  /** Waits for a worker. A failure that the task itself reports is a result, and is not tried again. */
  async attempt<T extends Task>(task: T): Promise<Outcome<ResultOf<T>>> {
    let worker: Worker | undefined;
    while (!(worker = this.#workers.find(({ isBusy }) => !isBusy)))
      await new Promise<void>((wake) => this.#waiting.push(wake));
    worker.isBusy = true;
    try {
      return await this.#attemptOn(worker, task);
    } finally {
      worker.isBusy = false;
      this.#waiting.shift()?.();
    }
  }

  /** The same, with a failure thrown. */
  async run<T extends Task>(task: T): Promise<ResultOf<T>> {
    const { result } = await this.attempt(task);
    if ("failure" in result) throw fromFailure(result.failure);
    return result as ResultOf<T>;
  }

  async #attemptOn<T extends Task>(worker: Worker, task: T): Promise<Outcome<ResultOf<T>>> {
    const { taskTimeoutMs, logger } = this.#settings;
    const attempts = attemptsOf(task) ?? this.#settings.attempts;
    const { signal } = this.#stop;
    for (let number = 1; ; number++) {
      signal.throwIfAborted();
      const startMs = this.#tracker.nowMs;
      const note = (outcome: TaskStats["outcome"]) =>
        this.#tracker.addAttempt({
          worker: this.#workers.indexOf(worker),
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
        if (!("failure" in result && result.isTransient))
          return { result, attempt: note("failure" in result ? "failed" : "done") };
        cause = result.failure.message;
      } catch (error) {
        signal.throwIfAborted();
        if (errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY") throw this.#outOfHeap();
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
    return (this.#closing ??= Promise.all(this.#workers.map(({ thread }) => thread.stop())));
  }
}
