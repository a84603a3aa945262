// Schedules the map tasks. They end in any order, but their results are taken in input order.
import { Pauses } from "../../core/pauses.ts";
import type { Inputs, Split } from "../../input/input.ts";
import { createClaim } from "../task/claim.ts";
import { isStreamed, type Step, stepForTasks } from "../task/step.ts";
import { type MapResult, type MapTask, type Outcome, PART } from "../task/task.ts";
import { streamBuffers } from "./budget.ts";
import type { CachePlanner } from "./cache-planner.ts";
import { LentBuffers } from "./lent-buffers.ts";
import { MapLedger } from "./map-ledger.ts";
import { MapQueue, mayHaveMisread, splitsOfWork, type Work } from "./map-queue.ts";
import type { PartWriter } from "./part-writer.ts";
import { doubtfulBatch, mayHaveOverrun, splitsUpTo } from "./row-limit.ts";
import type { RunningJob } from "./running-job.ts";
import { recordLimits } from "./settings.ts";
import type { Shuffle } from "./shuffle.ts";
import { SplitPlanner } from "./split-planner.ts";
import type { PlannedTask } from "./splits.ts";
import { Spools } from "./spools.ts";
import { finerSplits } from "./steal.ts";
import { StreamPlanner } from "./stream-planner.ts";
import { TaskSizer } from "./task-sizer.ts";
import { Thief } from "./thief.ts";

const REVIEW_MS = 25;

type PlanWithCache = (spools: Spools) => CachePlanner;

class MapPhase {
  readonly #job: RunningJob;
  readonly #step: Step;
  readonly #parts: PartWriter;
  readonly #spools: Spools;
  readonly #planner: SplitPlanner | StreamPlanner | CachePlanner;
  /** The planner again, if the step has a cache. */
  readonly #cache: CachePlanner | undefined;
  readonly #ledger: MapLedger;
  /** Only for a streamed step. A task is planned only when there is a buffer for it, so a slow reader slows the job. */
  readonly #stream: { buffers: LentBuffers; sizer: TaskSizer } | undefined;
  readonly #queue = new MapQueue((splits) => this.#workFor({ splits }));
  readonly #thief: Thief;
  readonly #pauses = new Pauses();
  #running = 0;
  #wantedRows: number | undefined;
  #failure: { error: unknown } | undefined;
  #isOver = false;
  #wake = () => {};

  constructor(job: RunningJob, step: Step, inputs: Inputs, parts: PartWriter, planWithCache?: PlanWithCache) {
    this.#job = job;
    this.#step = step;
    this.#parts = parts;
    this.#spools = new Spools(job, isStreamed(step), () => this.#wake());
    this.#ledger = new MapLedger(step, job.settings, job.tracker);
    this.#wantedRows = step.limit;
    this.#thief = new Thief(this.#queue, step, job.pool, (test) => this.#watch(test));
    this.#cache = planWithCache?.(this.#spools);
    if (isStreamed(step)) {
      const buffers = new LentBuffers(job.spareBuffers, ...streamBuffers(job.pool.budget, job.tracker.steps > 1));
      this.#stream = { buffers, sizer: new TaskSizer(buffers.bufferBytes) };
      this.#planner = new StreamPlanner(job, inputs, this.#spools, this.#stream.sizer);
    } else this.#planner = this.#cache ?? new SplitPlanner(job, step, inputs, this.#spools);
  }

  async run(): Promise<Shuffle> {
    const timer = setInterval(() => this.#wake(), REVIEW_MS);
    try {
      while (this.#wantedRows !== 0) {
        const changed = new Promise<void>((wake) => (this.#wake = wake));
        this.#job.signal.throwIfAborted();
        if (!this.#stream) this.#spools.check();
        if (this.#failure) throw this.#failure.error;
        if (this.#cache) this.#queue.cutShort(this.#cache.longestTaskMs);
        this.#startMore();
        const { first } = this.#queue;
        // What a stream gave before it broke is taken first, since the limit may lie within that.
        if (!first) this.#spools.check();
        if (typeof first?.state === "object") await this.#review(first, first.state);
        else if (!first && this.#planner.isFinished) break;
        else await changed;
      }
      return this.#ledger.finish();
    } finally {
      this.#isOver = this.#spools.isSatisfied = true;
      clearInterval(timer);
    }
  }

  #workFor({ splits, knownStart, number, cached }: PlannedTask, buffer = this.#stream?.buffers.lend()): Work {
    const task: MapTask = {
      kind: "map",
      step: stepForTasks(this.#step),
      ...this.#parts.styles,
      splits,
      claim: createClaim(splits.length),
      knownStart,
      startState: this.#ledger.stateFor(splits),
      number,
      buffer,
      limit: this.#wantedRows,
      cacheSecret: this.#cache?.secret,
      ...recordLimits(this.#step, this.#job.settings),
    };
    return { task, state: cached ? this.#job.tracker.addCached(cached) : "ready" };
  }

  /** Where a task on these splits begins, if all before it has been accepted. */
  #startOf([{ start }]: Split[]): number | undefined {
    return start > 0 ? this.#ledger.endedAt : undefined;
  }

  #startMore(): void {
    for (let work; this.#running < this.#job.pool.size && (work = this.#nextWork());)
      if (work.state === "ready") this.#watch(this.#attempt(work));
  }

  #nextWork(): Work | undefined {
    const queue = this.#queue;
    if (queue.firstReady) return queue.firstReady;
    if (this.#wantedRows === 0 || queue.hasReachedLimit) return undefined;
    const planned = queue.hasRoom && !this.#stream?.buffers.areAllLent ? this.#planner.next() : undefined;
    if (!planned) return this.#planner.isFinished ? this.#thief.steal() : undefined;
    if (planned.cached) return queue.add(this.#workFor(planned));
    if (this.#step.slowRecords && !this.#job.settings.splitBytes) planned.splits = finerSplits(planned.splits);
    if (this.#stream && !queue.first) planned.knownStart = this.#startOf(planned.splits);
    else planned.knownStart ??= this.#ledger.passedStartOf(planned.splits);
    return queue.add(this.#workFor(planned));
  }

  /** The loop wakes when this has settled, and fails if it has. */
  #watch(pending: Promise<unknown>): void {
    void pending.catch((error) => (this.#failure ??= { error })).then(() => this.#wake());
  }

  async #attempt(work: Work): Promise<void> {
    work.state = "running";
    this.#running++;
    const outcome = await this.#job.pool.attempt(work.task).finally(() => this.#running--);
    if (this.#cache) await this.#keep(this.#cache, work, outcome);
    this.#takeNote(work, outcome);
    // The loop may be waiting for a write.
    if (this.#stream && !this.#isOver) this.#startMore();
  }

  /** A result is kept before its turn, since the job may be killed before that comes. */
  async #keep(cache: CachePlanner, work: Work, { result, attempt }: Outcome<MapResult>): Promise<void> {
    if ("failure" in result || this.#isOver) return;
    // The worker gets its next task first.
    this.#startMore();
    await cache.keep(splitsOfWork(work), result, attempt.endMs - attempt.startMs);
  }

  /** What can be done with an outcome before its turn. */
  #takeNote(work: Work, outcome: Outcome<MapResult>): void {
    const { result, attempt } = (work.state = outcome);
    if ("failure" in result) {
      // A streamed step writes the rows before a failure first, and may never get to it.
      if (!this.#stream && !result.place?.relative && !mayHaveMisread(work, result))
        throw this.#ledger.badRecords.errorOf(result);
      return;
    }
    // A task that spills again and again starts new tables anyway.
    this.#queue.tableBytes = result.runs.length === 1 ? result.runs[0].bytes : 0;
    this.#stream?.sizer.learn({
      inputBytes: result.counters.inputBytes,
      outputBytes: result.fragments.get(PART)?.bytes ?? 0,
      elapsedMs: attempt.endMs - attempt.startMs,
      setupMs: result.setupMs,
    });
  }

  /** Accepts the first task's result, or has it done again if it began or ended in the wrong place. */
  async #review(work: Work, outcome: Outcome<MapResult>): Promise<void> {
    const { number, buffer, limit } = work.task;
    const splits = splitsOfWork(work);
    const redo = (own: Split[], changes?: Partial<MapTask>) => {
      outcome.attempt.outcome = "discarded";
      const { task } = this.#workFor({ splits: own, knownStart: this.#startOf(own), number }, buffer);
      this.#queue.replaceFirst({ task: { ...task, ...changes }, state: "ready" });
    };
    if (mayHaveOverrun(limit, this.#wantedRows!, outcome.result)) return redo(splits);
    const singlyFrom = doubtfulBatch(work.task, outcome.result);
    if (singlyFrom) return redo(splits, { singlyFrom });
    if ("failure" in outcome.result && !outcome.result.place) this.#spools.check();
    const result = this.#ledger.review(work.task, outcome);
    if (!result) return redo(splits);
    if (result.limitAt) return redo(splitsUpTo(splits, result.limitAt), { limit: undefined, lastRows: limit });

    await this.#ledger.accept(splits, result);
    if (this.#wantedRows !== undefined) this.#wantedRows -= result.counters.mapOutputRecords;
    await this.#write(work.task, result);
    this.#spools.release(splits.at(-1)!.input, Math.min(splits.at(-1)!.end, result.endedAt));
    this.#queue.dropFirst();
    if (this.#pauses.isDue(splits.length)) await this.#pauses.pause();
  }

  async #write({ number, buffer }: MapTask, result: MapResult): Promise<void> {
    if (this.#stream) this.#parts.inputHeader ??= this.#ledger.shuffle.header;
    await this.#parts.appendMapped(result, number, buffer);
    this.#stream?.buffers.takeBack(buffer);
    if (this.#planner instanceof StreamPlanner && this.#planner.isTrickling) await this.#parts.flush();
  }
}

export function runMapPhase(...parameters: ConstructorParameters<typeof MapPhase>): Promise<Shuffle> {
  return new MapPhase(...parameters).run();
}
