import { sum, totalBytes } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
// Schedules the map tasks. They end in any order, but their results are taken in input order.
import { hasUnsureStarts, specOfInput } from "../../formats/spec.ts";
import type { Input, Split } from "../../input/input.ts";
import { createClaim, readClaim, shortenClaim } from "../task/claim.ts";
import { type Step, stepForTasks } from "../task/step.ts";
import type { MapTask } from "../task/task.ts";
import { MapLedger, type Shuffle } from "./map-ledger.ts";
import type { PartWriter } from "./part-writer.ts";
import type { Outcome } from "./pool.ts";
import type { RunningJob } from "./running-job.ts";
import { recordLimits } from "./settings.ts";
import { type PlannedTask, SplitPlanner, weightOf } from "./split-planner.ts";

const REVIEW_MS = 25;
/** What a task must have left for sharing to pay, and how much more for each MiB of a table that is built twice. */
const LEAST_SHARED_MS = 100;
const MS_PER_TABLE_MIB = 10;
/** Results that wait for an earlier one hold memory and scratch space. */
const MAX_WAITING_RESULTS = 256;

interface Work {
  task: MapTask;
  state: "ready" | "running" | Outcome<MapTask>;
  startMs: number;
}

function splitsOf({ task }: Work): Split[] {
  return task.splits.slice(0, readClaim(task.claim).end);
}

class MapPhase {
  readonly #run: RunningJob;
  readonly #step: Step;
  readonly #parts: PartWriter;
  readonly #planner: SplitPlanner;
  readonly #ledger: MapLedger;
  /** All that has not been accepted yet, in input order. */
  readonly #queue: Work[] = [];
  #running = 0;
  #tableBytes = 0;
  #failure: { error: unknown } | undefined;
  #wake = () => {};

  constructor(run: RunningJob, step: Step, inputs: Input[], parts: PartWriter) {
    this.#run = run;
    this.#step = step;
    this.#parts = parts;
    this.#planner = new SplitPlanner(run, step, inputs, () => this.#wake());
    this.#ledger = new MapLedger(step, run.settings, run.tracker);
  }

  async run(): Promise<Shuffle> {
    const timer = setInterval(() => this.#wake(), REVIEW_MS);
    try {
      for (;;) {
        const changed = new Promise<void>((wake) => (this.#wake = wake));
        this.#run.signal.throwIfAborted();
        this.#planner.check();
        if (this.#failure) throw this.#failure.error;
        for (let work; this.#running < this.#run.pool.size && (work = this.#nextWork());) this.#start(work);
        if (typeof this.#queue[0]?.state === "object") await this.#review(this.#queue[0], this.#queue[0].state);
        else if (this.#queue.length === 0 && this.#planner.isFinished) return this.#ledger.finish();
        else await changed;
      }
    } finally {
      clearInterval(timer);
    }
  }

  #workFor({ splits, knownStart, number }: PlannedTask): Work {
    const task: MapTask = {
      kind: "map",
      step: stepForTasks(this.#step),
      ...this.#parts.styles,
      splits,
      claim: createClaim(splits.length),
      knownStart,
      number,
      ...recordLimits(this.#step, this.#run.settings),
    };
    return { task, state: "ready", startMs: 0 };
  }

  #nextWork(): Work | undefined {
    const queue = this.#queue;
    if (queue[0]?.state === "ready") return queue[0];
    const planned = queue.length < MAX_WAITING_RESULTS + this.#running ? this.#planner.next() : undefined;
    if (planned) return queue[queue.push(this.#workFor(planned)) - 1];
    return this.#planner.isFinished ? this.#steal() : undefined;
  }

  /** Takes the back half of what the slowest task has left, if that is worth the cost of another table. */
  #steal(): Work | undefined {
    let best: { work: Work; leftMs: number; from: number } | undefined;
    for (const work of this.#queue.filter(({ state }) => state === "running")) {
      const { claimed, end } = readClaim(work.task.claim);
      const { splits } = work.task;
      if (claimed === 0 || claimed === end) continue;
      const elapsedMs = this.#run.tracker.nowMs - work.startMs;
      const leftMs = (elapsedMs * sum(splits.slice(claimed, end), weightOf)) / sum(splits.slice(0, claimed), weightOf);
      const isWorthIt =
        elapsedMs > 4 * REVIEW_MS && leftMs > LEAST_SHARED_MS + (MS_PER_TABLE_MIB * this.#tableBytes) / MIB;
      if (isWorthIt && leftMs > (best?.leftMs ?? 0)) best = { work, leftMs, from: (claimed + end) >> 1 };
    }
    const splits = best && splitsOf(best.work).slice(best.from);
    if (!best || !shortenClaim(best.work.task.claim, best.from)) return undefined;
    const stolen = this.#workFor({ splits: splits! });
    this.#queue.splice(this.#queue.indexOf(best.work) + 1, 0, stolen);
    return stolen;
  }

  #start(work: Work): void {
    work.state = "running";
    work.startMs = this.#run.tracker.nowMs;
    this.#running++;
    this.#run.pool
      .attempt(work.task)
      .then((outcome) => {
        work.state = outcome;
        const { result } = outcome;
        // A task that spills again and again starts new tables anyway.
        if (!("failure" in result)) this.#tableBytes = result.runs.length === 1 ? result.runs[0].bytes : 0;
        else if (!result.place?.relative && !this.#mayMisread(work)) throw this.#ledger.errorOf(result);
      })
      .catch((error) => (this.#failure ??= { error }))
      .then(() => {
        this.#running--;
        this.#wake();
      });
  }

  /** A task that began at a wrong guess may fail for that reason alone. */
  #mayMisread({ task }: Work): boolean {
    const [{ input, start }] = task.splits;
    return start > 0 && hasUnsureStarts(specOfInput(this.#step.formats, input.index));
  }

  /** Accepts the first task's result, or has it done again if it did not begin where the task before really ended. */
  async #review(work: Work, { result, attempt }: Outcome<MapTask>): Promise<void> {
    const splits = splitsOf(work);
    if (work.task.knownStart === undefined && this.#ledger.beganAmiss(splits, result)) {
      attempt.outcome = "discarded";
      this.#queue[0] = this.#workFor({ splits, knownStart: this.#ledger.endedAt, number: work.task.number });
      return;
    }
    if ("failure" in result) throw this.#ledger.errorOf(result);
    await this.#ledger.accept(splits, result);
    await this.#parts.appendMapped(result, work.task.number);
    this.#planner.release(splits.at(-1)!);
    this.#queue.shift();
  }
}

export function runMapPhase(run: RunningJob, step: Step, inputs: Input[], parts: PartWriter): Promise<Shuffle> {
  const isSized = inputs.every(({ access }) => access === "file");
  run.tracker.beginPhase("map", isSized ? totalBytes(inputs) : undefined);
  return new MapPhase(run, step, inputs, parts).run();
}
