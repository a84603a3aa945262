// Catches the mistakes by which a job loses pairs without an error: returning them, or emitting them too late.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Combine, Definition, Emit, Values } from "../../job/types.ts";

/** How long the end of a task waits for timers and requests that the job has left behind. They may never end. */
const STRAGGLER_WAIT_MS = 2000;
const POLL_MS = 5;

const RETURN_MISTAKES = {
  map:
    "map returns arrays, and emits nothing\n" +
    "What it returns is not used. Write map(record, emit) { … }, and call emit(key, value) for each pair.",
  reduce:
    "reduce returns values, and emits nothing\n" +
    "What it returns is not used. Write reduce(key, values, emit) { … }, and call emit(key, result).",
};

function lateEmit(): TypeError {
  return new TypeError(
    "emit was called after its task had ended; is an await missing? Await the promise or timer that calls it.",
  );
}

/** False for what an arrow function returns in passing, as from `test && emit(…)` or `items.map((item) => emit(…))`. */
function holdsData(returned: unknown, depth = 2): boolean {
  if (!Array.isArray(returned)) return Boolean(returned) && returned !== true && !(returned instanceof Promise);
  // An array with an index is the match of a regular expression.
  return !("index" in returned) && (depth === 0 || returned.some((item) => holdsData(item, depth - 1)));
}

/** Whether `reduce` or `combine` meant this as its result. One that takes no `emit` can mean even a zero. */
function isResult(returned: unknown, reducer: { length: number }): boolean {
  return holdsData(returned) || (returned === 0 && reducer.length < 3);
}

/** Calls a `combine` that is not async. What it does not emit during the call is lost. */
export function callCombine(job: Definition, key: unknown, values: Values, emit: Emit): void {
  let [hasEmitted, isOver] = [false, false];
  const combine = job.combine as Combine<unknown, unknown>;
  const returned = combine.call(job, key, values, (emittedKey, value) => {
    if (isOver) throw lateEmit();
    hasEmitted = true;
    emit(emittedKey, value);
  });
  isOver = true;
  if (returned instanceof Promise)
    throw new TypeError("it returned a promise; declare it async, or make it synchronous");
  if (!hasEmitted && isResult(returned, combine))
    throw new TypeError("it returned a value; write combine(key, values, emit) { … }, and call emit(key, result)");
}

/** Guards each `emit` of one task. It must be made before the task runs any of the job's code. */
export class EmitGuard {
  hasEmitted = false;
  /** What to tell the user if no task of this phase emits anything. */
  mistake: string | undefined;
  readonly #resourcesBefore = process.getActiveResourcesInfo().length;
  #state: "running" | "ending" | "over" = "running";
  #failure: { error: unknown } | undefined;

  /** A failed emit has lost a pair, so the task fails even if the job's code catches the error. */
  guarded(target: { emit(key: unknown, value: unknown): void }): Emit {
    return (key, value) => {
      if (this.#state !== "running") return this.#refuseLateEmit();
      this.hasEmitted = true;
      try {
        if (this.#failure) throw this.#failure.error;
        target.emit(key, value);
      } catch (error) {
        this.#failure ??= { error };
        throw error;
      }
    };
  }

  /**
   * Thrown in a timer, the error would reach nobody who could report it, so `end` throws it while it still can. If that
   * has failed the task already, a further error would only crash whoever called `testJob`.
   */
  #refuseLateEmit(): void {
    if (this.#state === "over" && !this.#failure) throw lateEmit();
    this.#failure ??= { error: lateEmit() };
  }

  mapReturned(returned: unknown): void {
    if (!this.hasEmitted && !this.mistake && Array.isArray(returned) && holdsData(returned))
      this.mistake = RETURN_MISTAKES.map;
  }

  reduceReturned(returned: unknown, reduce: { length: number }): void {
    if (!this.hasEmitted && !this.mistake && isResult(returned, reduce)) this.mistake = RETURN_MISTAKES.reduce;
  }

  /** Throws if a pair was lost. Returns false if something that the task started is still going. */
  async end(waitsForStragglers = true): Promise<boolean> {
    this.#state = "ending";
    const isQuiet = () => process.getActiveResourcesInfo().length <= this.#resourcesBefore;
    const deadline = performance.now() + (waitsForStragglers ? STRAGGLER_WAIT_MS : 0);
    await setImmediate();
    while (!this.#failure && !isQuiet() && performance.now() < deadline) await sleep(POLL_MS);
    this.#state = "over";
    if (this.#failure) throw this.#failure.error;
    return isQuiet();
  }
}
