import type { Piscina } from "piscina";
import { Heartbeat } from "../../core/heartbeat.ts";
import type { Attempt, ThreadOrder } from "../task/task.ts";
import { type Budget, resourceLimitsOf } from "./budget.ts";
import { newThread } from "./new-thread.ts";

/** A thread in a system call can't be ended. Waiting for it longer would not help. */
const EXIT_WAIT_MS = 500;

/**
 * One worker. It is a piscina pool of one thread, so that the coordinator decides which thread gets a task, starts
 * only those that it needs, and can end one that hangs.
 */
export class Thread {
  readonly heartbeat = new Heartbeat();
  readonly #budget: Budget;
  readonly #ownsProcess: boolean;
  #piscina: Piscina | undefined;
  #ending: Promise<void> | undefined;

  constructor(budget: Budget, ownsProcess: boolean) {
    this.#budget = budget;
    this.#ownsProcess = ownsProcess;
  }

  get isStarted(): boolean {
    return this.#piscina !== undefined;
  }

  #send(attempt?: Attempt): Promise<unknown> {
    const { kernelBytes, recordBytes, tableBytes, workers } = this.#budget;
    const room = { kernelBytes, recordBytes, tableBytes, isRoomiest: workers === 1 && tableBytes !== undefined };
    const piscina = (this.#piscina ??= newThread(resourceLimitsOf(this.#budget, this.#ownsProcess), this.#ownsProcess));
    return new Promise((resolve, reject) => {
      // piscina replaces a thread that has died. If the new one fails to start, it leaves the order waiting for ever.
      const onError = (error: Error) => piscina.threads.length === 0 && reject(error);
      piscina.on("error", onError);
      piscina
        .run({ room, attempt } satisfies ThreadOrder)
        .then(resolve, reject)
        .finally(() => piscina.off("error", onError));
    });
  }

  /** Loads the thread's code ahead of its first task. A fault is ignored here, since that task will meet it too. */
  start(): void {
    if (!this.isStarted) this.#send().catch(() => {});
  }

  /** Rejects if the thread can't start, dies or is stopped. */
  run(attempt: Omit<Attempt, "heartbeat">): Promise<unknown> {
    this.heartbeat.cells.fill(0);
    return this.#send({ ...attempt, heartbeat: this.heartbeat.cells });
  }

  /** Ends the thread and its child processes. The next task starts another. */
  async stop(): Promise<void> {
    const piscina = this.#piscina;
    this.#piscina = undefined;
    this.heartbeat.killChildren();
    let timer: NodeJS.Timeout | undefined;
    if (piscina) this.#ending = piscina.destroy();
    await Promise.race([this.#ending, new Promise((resolve) => (timer = setTimeout(resolve, EXIT_WAIT_MS)))]);
    clearTimeout(timer);
  }
}
