// Decides how much input a streamed step's next task gets, from how the tasks before it went.
import { clamp, KIB, MIB } from "../../core/units.ts";
import { LEAST_TASK_BYTES } from "./splits.ts";

const SMALLEST_BYTES = 256 * KIB;
const LARGEST_BYTES = 64 * MIB;
const MOST_GROWTH = 4;
/** A task's rows are written only when it ends, so it should not take much longer. */
const WANTED_MS = 250;
/** Every task repeats a job's `setup` and the loading of a lookup table. It should work so many times as long. */
export const WORK_PER_SETUP = 20;

export interface TaskCost {
  inputBytes: number;
  outputBytes: number;
  elapsedMs: number;
  /** The part of that time that went by before the first record. */
  setupMs: number;
}

export class TaskSizer {
  /** The input whose output would fill a buffer. Until a task has ended, output is taken to be as large as input. */
  fittingBytes: number;
  /** A shorter task would spend too much of its time on its setup. That weighs more than a fitting output. */
  leastBytes = 0;
  #wantedBytes = LEAST_TASK_BYTES;
  readonly #bufferBytes: number;

  constructor(bufferBytes: number) {
    this.fittingBytes = this.#bufferBytes = bufferBytes;
  }

  get bytes(): number {
    return Math.ceil(Math.max(this.#wantedBytes, this.leastBytes));
  }

  learn({ inputBytes, outputBytes, elapsedMs, setupMs }: TaskCost): void {
    if (inputBytes === 0) return;
    const bytesPerMs = inputBytes / Math.max(1, elapsedMs - setupMs);
    this.fittingBytes = (this.#bufferBytes * inputBytes) / outputBytes;
    this.leastBytes = WORK_PER_SETUP * setupMs * bytesPerMs;
    // Half a buffer is left for a stretch of input that gives more output than the last.
    const most = Math.min(this.fittingBytes / 2, WANTED_MS * bytesPerMs, MOST_GROWTH * this.#wantedBytes);
    this.#wantedBytes = clamp(most, SMALLEST_BYTES, LARGEST_BYTES);
  }
}
