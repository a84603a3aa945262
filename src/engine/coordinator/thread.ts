import { Piscina } from "piscina";
import { Heartbeat } from "../../core/heartbeat.ts";
import { builtFile } from "../../core/paths.ts";
import type { Attempt } from "../task/task.ts";
import { resourceLimitsOf } from "./budget.ts";

/** A thread in a system call can't be ended. Waiting for it longer would not help. */
const EXIT_WAIT_MS = 500;

export interface ThreadLimits {
  kernelBytes: number;
  recordBytes: number;
  tableBytes?: number;
  isRoomiest: boolean;
  youngBytes: number;
  heapBytes: number;
  /**
   * Node closes what the thread opened when the thread ends. That suits a process that lives on, but not a thread that
   * hands descriptors to sockets, since they would be closed twice.
   */
  closesFiles: boolean;
}

/**
 * One worker. It is a piscina pool of one thread, so that the coordinator decides which thread gets a task, starts
 * only those that it needs, and can end one that hangs.
 */
export class Thread {
  readonly heartbeat = new Heartbeat();
  readonly #limits: ThreadLimits;
  #piscina: Piscina | undefined;
  #ending: Promise<void> | undefined;

  constructor(limits: ThreadLimits) {
    this.#limits = limits;
  }

  get isStarted(): boolean {
    return this.#piscina !== undefined;
  }

  start(): Piscina {
    if (this.#piscina) return this.#piscina;
    const { kernelBytes, recordBytes, tableBytes, isRoomiest, closesFiles } = this.#limits;
    const piscina = new Piscina({
      filename: builtFile("worker.cjs"),
      minThreads: 1,
      maxThreads: 1,
      atomics: "disabled",
      recordTiming: false,
      trackUnmanagedFds: closesFiles,
      workerData: { kernelBytes, recordBytes, tableBytes, isRoomiest },
      resourceLimits: resourceLimitsOf(this.#limits),
    });
    // A worker prints by itself. Piped, each would leave listeners on the process's streams, and Node warns at ten.
    for (const { stdout, stderr } of piscina.threads) {
      stdout.unpipe();
      stderr.unpipe();
    }
    // An error between two tasks concerns neither.
    return (this.#piscina = piscina.on("error", () => {}));
  }

  /** Rejects if the thread dies or is stopped. */
  run(attempt: Omit<Attempt, "heartbeat">): Promise<unknown> {
    this.heartbeat.cells.fill(0);
    return this.start().run({ ...attempt, heartbeat: this.heartbeat.cells });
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
