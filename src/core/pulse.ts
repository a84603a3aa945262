const BEATS = 0;
const WAITING = 1;
const DONE_KIB = 2;

/**
 * How a running task shows life to the coordinator. It is shared memory because a busy thread sends no messages.
 * The task writes and the coordinator polls, so plain loads and stores do.
 */
export class Pulse {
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

  get beats(): number {
    return this.cells[BEATS];
  }

  get doneBytes(): number {
    return this.cells[DONE_KIB] * 1024;
  }
}
