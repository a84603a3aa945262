// The workers of a pool. They are lent to one task at a time, and replaced when the memory cap is divided anew.
import { Watchdog } from "../../core/watchdog.ts";
import type { Budget } from "./budget.ts";
import type { Settings } from "./settings.ts";
import { Thread } from "./thread.ts";

export const TICK_MS = 20;

export interface Worker {
  index: number;
  /** The division that it was made for. */
  budget: Budget;
  thread: Thread;
  watchdog: Watchdog;
  /** Settles when its task has ended. It has none while it is free. */
  busy?: Promise<unknown>;
}

export class Workers {
  /** How the cap is divided from now on. Tasks that run already keep their workers. */
  budget: Budget;
  all: Worker[];
  isReplacing = false;
  readonly #settings: Settings;
  readonly #waiting: (() => void)[] = [];
  #isLastHeldBack: boolean;

  constructor(budget: Budget, settings: Settings, isLastHeldBack: boolean) {
    this.budget = budget;
    this.#isLastHeldBack = isLastHeldBack;
    this.#settings = settings;
    this.all = this.#make();
  }

  #make(): Worker[] {
    const { budget } = this;
    const { ownsProcess = false, taskTimeoutMs } = this.#settings;
    return Array.from({ length: budget.workers }, (_, index) => {
      const thread = new Thread(budget, ownsProcess);
      return { index, budget, thread, watchdog: new Watchdog(thread.heartbeat, TICK_MS, taskTimeoutMs) };
    });
  }

  /** How many of them may be lent. */
  get lendable(): number {
    return this.budget.workers - Number(this.#isLastHeldBack);
  }

  useAll(): void {
    if (!this.#isLastHeldBack) return;
    this.#isLastHeldBack = false;
    this.#waiting.shift()?.();
  }

  /** Waits for a free worker, and lets `use` have it. An urgent task goes before those that wait already. */
  async lend<T>(use: (worker: Worker) => Promise<T>, isUrgent: boolean): Promise<T> {
    let worker: Worker | undefined;
    while (this.isReplacing || !(worker = this.all.find(({ busy, index }) => !busy && index < this.lendable)))
      await new Promise<void>((wake) => (isUrgent ? this.#waiting.unshift(wake) : this.#waiting.push(wake)));
    try {
      return await (worker.busy = use(worker));
    } finally {
      worker.busy = undefined;
      if (!this.isReplacing) this.#waiting.shift()?.();
    }
  }

  /** No task starts until the running ones have ended and their threads have given back their memory. */
  async replace(budget: Budget): Promise<void> {
    this.budget = budget;
    this.#isLastHeldBack = false;
    if (this.isReplacing) return;
    this.isReplacing = true;
    await Promise.allSettled(this.all.map(({ busy }) => busy));
    await this.stop();
    this.all = this.#make();
    this.isReplacing = false;
    for (const wake of this.#waiting.splice(0, this.all.length)) wake();
  }

  /** Ends the threads, whatever they run. */
  stop(): Promise<unknown> {
    return Promise.all(this.all.map(({ thread }) => thread.stop()));
  }
}
