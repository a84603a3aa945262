// Schedules the map tasks. They end in any order, but their results are taken in input order.
import { hasUnsureStarts, specOfInput } from "../../formats/spec.ts";
import type { Input, Split } from "../../input/input.ts";
import { createClaim, readClaim, shortenClaim } from "../task/claim.ts";
import { type Step, stepForTasks } from "../task/step.ts";
import type { MapResult, MapTask, Outcome } from "../task/task.ts";
import { MapLedger, type Shuffle } from "./map-ledger.ts";
import type { PartWriter } from "./part-writer.ts";
import type { RunningJob } from "./running-job.ts";
import { recordLimits } from "./settings.ts";
import { SplitPlanner } from "./split-planner.ts";
import type { PlannedTask } from "./splits.ts";
import { chooseSteal } from "./steal.ts";

const REVIEW_MS = 25;
/** Results that wait for an earlier one hold memory and scratch space. */
const MAX_WAITING_RESULTS = 256;

interface Work {
  task: MapTask;
  state: "ready" | "running" | Outcome<MapResult>;
  startMs: number;
}

function splitsOf({ task }: Work): Split[] {
  return task.splits.slice(0, readClaim(task.claim).end);
}

class MapPhase {
  readonly #job: RunningJob;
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

  constructor(job: RunningJob, step: Step, inputs: Input[], parts: PartWriter) {
    this.#job = job;
    this.#step = step;
    this.#parts = parts;
    this.#planner = new SplitPlanner(job, step, inputs, () => this.#wake());
    this.#ledger = new MapLedger(step, job.settings, job.tracker);
  }

  async run(): Promise<Shuffle> {
    const timer = setInterval(() => this.#wake(), REVIEW_MS);
    try {
      for (;;) {
        const changed = new Promise<void>((wake) => (this.#wake = wake));
        this.#job.signal.throwIfAborted();
        this.#planner.check();
        if (this.#failure) throw this.#failure.error;
        for (let work; this.#running < this.#job.pool.size && (work = this.#nextWork());) this.#start(work);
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
      ...recordLimits(this.#step, this.#job.settings),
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

  /** Makes a new task of the last splits of a running one. */
  #steal(): Work | undefined {
    const { nowMs } = this.#job.tracker;
    const running = this.#queue
      .filter(({ state }) => state === "running")
      .map((work) => ({
        work,
        splits: splitsOf(work),
        claimed: readClaim(work.task.claim).claimed,
        elapsedMs: nowMs - work.startMs,
      }));
    const steal = chooseSteal(running, this.#tableBytes);
    if (!steal) return undefined;
    const { work, splits } = steal.victim;
    if (!shortenClaim(work.task.claim, steal.from)) return undefined;
    const stolen = this.#workFor({ splits: splits.slice(steal.from) });
    this.#queue.splice(this.#queue.indexOf(work) + 1, 0, stolen);
    return stolen;
  }

  #start(work: Work): void {
    work.state = "running";
    work.startMs = this.#job.tracker.nowMs;
    this.#running++;
    this.#job.pool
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
  async #review(work: Work, outcome: Outcome<MapResult>): Promise<void> {
    const splits = splitsOf(work);
    const result = this.#ledger.review(work.task, outcome);
    if (!result) {
      this.#queue[0] = this.#workFor({ splits, knownStart: this.#ledger.endedAt, number: work.task.number });
      return;
    }
    await this.#ledger.accept(splits, result);
    await this.#parts.appendMapped(result, work.task.number);
    this.#planner.release(splits.at(-1)!);
    this.#queue.shift();
  }
}

export function runMapPhase(job: RunningJob, step: Step, inputs: Input[], parts: PartWriter): Promise<Shuffle> {
  return new MapPhase(job, step, inputs, parts).run();
}
