import { signalProgram } from "./platform/processes.ts";

const BEATS = 0;
const WAITING = 1;
const DONE_KIB = 2;
/** Keeps a thread from being ended after it has started a child and before it has listed it. */
const GATE = 3;
const [OPEN, STARTING, SHUT] = [0, 1, 2];
/** The rest of the cells list the running children, with 0 for a free place. */
const CHILDREN = 4;
const START_WAIT_MS = 5000;

/**
 * How a running task shows life to the coordinator. It is shared memory because a busy thread sends no messages.
 * The task writes and the coordinator polls, so plain loads and stores do, but for the list of child processes.
 */
export class Heartbeat {
  readonly cells: Int32Array;
  #doneBytes = 0;

  constructor(cells: Int32Array = new Int32Array(new SharedArrayBuffer(256))) {
    this.cells = cells;
  }

  beat(): void {
    this.cells[BEATS]++;
  }

  advance(bytes: number): void {
    this.#doneBytes += bytes;
    this.cells[DONE_KIB] = this.#doneBytes / 1024;
    this.beat();
  }

  /** While a task waits for input, its clock stands still and the coordinator reads on. */
  set waiting(waiting: boolean) {
    this.cells[WAITING] = Number(waiting);
  }

  get waiting(): boolean {
    return this.cells[WAITING] === 1;
  }

  /** `start` must use `startProgram`. The child and all that it starts then can't outlive the thread. */
  startChild<Child extends { pid?: number }>(start: () => Child): Child {
    if (Atomics.compareExchange(this.cells, GATE, OPEN, STARTING) === SHUT) throw new Error("the task was stopped");
    try {
      const child = start();
      Atomics.store(this.cells, this.cells.indexOf(0, CHILDREN), child.pid ?? 0);
      return child;
    } finally {
      Atomics.store(this.cells, GATE, OPEN);
      Atomics.notify(this.cells, GATE);
    }
  }

  /** Kills a listed child and all that it has started. */
  killChild(pid: number | undefined): void {
    if (!pid || !this.cells.includes(pid, CHILDREN)) return;
    signalProgram(pid, "SIGKILL");
    this.forgetChild(pid);
  }

  forgetChild(pid: number): void {
    const place = this.cells.indexOf(pid, CHILDREN);
    if (place >= 0) Atomics.store(this.cells, place, 0);
  }

  /** For the coordinator. The task can start no child after this. */
  killChildren(): void {
    while (Atomics.compareExchange(this.cells, GATE, OPEN, SHUT) === STARTING) {
      if (Atomics.wait(this.cells, GATE, STARTING, START_WAIT_MS) === "timed-out") break;
    }
    for (const pid of this.cells.subarray(CHILDREN)) this.killChild(pid);
  }

  get beats(): number {
    return this.cells[BEATS];
  }

  get doneBytes(): number {
    return this.cells[DONE_KIB] * 1024;
  }
}
