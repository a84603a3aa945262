// Runs tasks on Spark, and hands out their results in any order that the caller likes.
import { deserialize, serialize } from "node:v8";
import { fromFailure } from "../core/errors.ts";
import type { Tracker } from "../engine/coordinator/tracker.ts";
import { printToStderr } from "../engine/task/stderr.ts";
import type { Outcome } from "../engine/task/task.ts";
import type { Driver } from "./driver.ts";
import type { Request } from "./message.ts";
import type { Report } from "./work.ts";

export class Stage<Result extends object> {
  /** The name under which Spark keeps the tasks' records. */
  readonly id: number;
  readonly #tracker: Tracker;
  readonly #arrived = new Map<number, Outcome<Result>>();
  /** Spark does not say which core ran a task, so each is given to the first worker that is free. */
  readonly #workerFreeMs: number[] = [];
  #failure: { error: unknown } | undefined;
  #wake = () => {};

  /** With `failsFast`, the first failure that any task reports is thrown, whichever task is being waited for. */
  constructor(driver: Driver, tracker: Tracker, request: Request, pieces: unknown[], failsFast: boolean) {
    this.#tracker = tracker;
    const bodies = pieces.map((piece) => serialize(piece));
    const sizes = bodies.map(({ length }) => length);
    const fail = (error: unknown) => {
      this.#failure ??= { error };
      this.#wake();
    };
    const { id, reply } = driver.send({ ...request, sizes }, Buffer.concat(bodies), (task, record) => {
      try {
        const { result } = this.#arrive(task, deserialize(record));
        if (failsFast && "failure" in result) throw fromFailure(result.failure);
        this.#wake();
      } catch (error) {
        fail(error);
      }
    });
    this.id = id;
    reply.catch(fail);
  }

  #arrive(task: number, { result, attempt, elapsedMs, doneBytes, printed }: Report<Result>): Outcome<Result> {
    const { nowMs, stats } = this.#tracker;
    const startMs = Math.max(stats.phases.at(-1)!.startMs, Math.round(nowMs - elapsedMs));
    const free = this.#workerFreeMs.findIndex((endMs) => endMs <= startMs);
    const worker = free < 0 ? this.#workerFreeMs.length : free;
    this.#workerFreeMs[worker] = nowMs;
    stats.workers = Math.max(stats.workers, worker + 1);
    printToStderr(printed);
    const outcome = "failure" in result ? "failed" : "done";
    const arrived = {
      result,
      attempt: this.#tracker.addAttempt({ worker, attempt, outcome, startMs, bytes: doneBytes }),
    };
    this.#arrived.set(task, arrived);
    this.#tracker.sample(0);
    return arrived;
  }

  /** Each can be had once, by one caller at a time. */
  async outcome(task: number): Promise<Outcome<Result>> {
    for (;;) {
      if (this.#failure) throw this.#failure.error;
      const outcome = this.#arrived.get(task);
      if (this.#arrived.delete(task)) return outcome!;
      await new Promise<void>((wake) => (this.#wake = wake));
    }
  }

  /** For a stage that fails fast. */
  async result(task: number): Promise<Result> {
    return (await this.outcome(task)).result as Result;
  }
}
