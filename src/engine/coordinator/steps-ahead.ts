// Runs steps ahead of a job's own, on this machine. See `task/ahead.ts`.
import { statSync } from "node:fs";
import { join } from "node:path";
import { systemPath } from "../../core/file-names.ts";
import { appendToScratch } from "../../core/files.ts";
import type { PagedList } from "../../core/paged-list.ts";
import { identityOf } from "../../core/platform/file-system.ts";
import { totalBytes } from "../../core/sum.ts";
import { plannedFormats } from "../../formats/regex-plans.ts";
import { type Input, type Inputs, mustBeSpooled } from "../../input/input.ts";
import { TO_NEXT_STEP } from "../../output/formats.ts";
import type { Run } from "../../shuffle/run.ts";
import type { Ahead, MappedAhead, RanAhead } from "../task/ahead.ts";
import type { Step } from "../task/step.ts";
import { runMapPhase } from "./map-phase.ts";
import { removeRuns, runMergePhase } from "./merge-phase.ts";
import { PartWriter, stylesOf } from "./part-writer.ts";
import type { RunningJob } from "./running-job.ts";
import { knownTextBytes } from "./splits.ts";
import { Streams } from "./streams.ts";
import { Tracker } from "./tracker.ts";

export class StepsAhead implements Ahead {
  readonly #job: RunningJob;
  readonly #inputs: PagedList<Input>;
  #copyCount = 0;

  /** `inputs` are those that the job's first step will get. */
  constructor(job: RunningJob, inputs: PagedList<Input>) {
    this.#job = job;
    this.#inputs = inputs;
  }

  async rereadable(input: Input): Promise<Input> {
    if (mustBeSpooled(input)) return this.#copyOf(input);
    if (!input.isLive || input.access !== "file" || input.member || input.appendedBytes !== undefined) return input;
    const size = statSync(systemPath(input.path), { throwIfNoEntry: false })?.size ?? 0;
    return { ...input, appendedBytes: Math.max(0, size - input.bytes) };
  }

  /** The copy holds the text as UTF-8, without any compression. */
  async #copyOf(input: Input): Promise<Input> {
    const { scratch, streams, signal } = this.#job;
    const path = join(scratch, `copy${this.#copyCount++}`);
    appendToScratch(path, Buffer.alloc(0));
    for await (const chunk of await streams.open(input)) {
      signal.throwIfAborted();
      appendToScratch(path, chunk);
    }
    const stats = statSync(path);
    const { name, index, modifiedMs, isLive } = input;
    return {
      name,
      index,
      modifiedMs,
      isLive,
      path,
      bytes: stats.size,
      identity: identityOf(path, stats),
      access: "file",
    };
  }

  async rereadableInputs(): Promise<Inputs> {
    await this.#inputs.update((input) => this.rereadable(input));
    return this.#inputs;
  }

  #countSpills(runs: Run[]): void {
    const { counters } = this.#job.tracker.stats;
    counters.spills += runs.length;
    counters.spilledBytes += totalBytes(runs);
  }

  async map(step: Step, inputs: Inputs): Promise<MappedAhead> {
    const { pool, tracker, signal } = this.#job;
    pool.beginStep(step.heldBytes ?? 0);
    tracker.beginPhase("join", knownTextBytes(inputs));
    // The pool still tells the job's tracker of its tasks. All else that the step counts goes to this one.
    const settings = { ...this.#job.settings, onProgress: undefined, logger: undefined };
    const own = new Tracker(tracker.stats.job, settings);
    const job = { ...this.#job, tracker: own, streams: new Streams(signal, undefined) };
    const place = { path: job.scratch, name: job.scratch, durable: false };
    const noParts = new PartWriter(step, { ...TO_NEXT_STEP, place }, undefined, own.stats.counters);
    const formats = await plannedFormats(step.formats, step.regexes);
    const { runs, findings = [] } = await runMapPhase(job, { ...step, formats }, inputs, noParts);
    this.#countSpills(runs);
    return { runs, findings, notices: own.stats.notices };
  }

  async reduce(step: Step, mapped: Run[]): Promise<RanAhead> {
    const { pool, tracker } = this.#job;
    pool.beginStep(0);
    const runs = await runMergePhase(this.#job, mapped);
    tracker.beginPhase("join", totalBytes(runs));
    const task = { kind: "reduce", step, ...stylesOf(TO_NEXT_STEP, undefined), runs } as const;
    const results = await Promise.all(
      Array.from({ length: step.reducers }, (_, part) => pool.run({ ...task, part, range: { partition: part } })),
    );
    const reduced = results.flatMap(({ reducedRuns = [] }) => reducedRuns);
    this.#countSpills(reduced);
    await removeRuns(runs);
    const findings = results.map((result) => result.findings);
    return { runs: await runMergePhase(this.#job, reduced, pool.budget.heldBytes), findings };
  }
}
