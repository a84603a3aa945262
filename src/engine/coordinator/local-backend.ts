// The back end for this machine: tasks run on worker threads, and spill to a scratch folder.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onScratch } from "../../core/files.ts";
import { removeFolder } from "../../core/platform/file-system.ts";
import type { Input, Listing } from "../../input/input.ts";
import { describeFile } from "../../input/list.ts";
import { TO_NEXT_STEP } from "../../output/formats.ts";
import { OutputFolder } from "../../output/output-folder.ts";
import { makeScratch } from "../../output/owned-folder.ts";
import { streamSink } from "../../output/sink.ts";
import type { Step } from "../task/step.ts";
import { PART } from "../task/task.ts";
import { type Backend, handedOverName, type JobSetup, type PlanningTools, type StartedStep } from "./backend.ts";
import { divideMemory, listingBytes, workersHolding } from "./budget.ts";
import { LocalInputs } from "./local-inputs.ts";
import { runMapPhase } from "./map-phase.ts";
import { runMergePhase } from "./merge-phase.ts";
import { type Destination, partFileName, PartWriter } from "./part-writer.ts";
import { Pool } from "./pool.ts";
import { runReducePhase } from "./reduce-phase.ts";
import type { ResultFile } from "./result-file.ts";
import type { RunningJob } from "./running-job.ts";
import { checkCacheSuits, outputFormOf } from "./settings.ts";
import { Streams } from "./streams.ts";

function partsAsInputs(folder: string, { reducers }: Step): Input[] {
  return Array.from({ length: Math.max(1, reducers) }, (_, index) => ({
    ...describeFile(join(folder, partFileName(PART, reducers > 0 ? "r" : "m", index)), undefined),
    name: handedOverName(index),
    // A part is never compressed, even if its first bytes look so.
    access: "file",
    index,
  }));
}

function scratchDestination(path: string): Destination {
  onScratch(path, () => mkdirSync(path));
  return { ...TO_NEXT_STEP, place: { path, name: path, durable: false } };
}

export class LocalBackend implements Backend {
  readonly #setup: JobSetup;
  readonly #inputs = new LocalInputs();
  /** The places of `--output` and `--to`. */
  #folder: OutputFolder | undefined;
  #file: ResultFile | undefined;
  #scratch: string | undefined;
  #job: RunningJob | undefined;
  /** The writer of the current step. */
  #parts: PartWriter | undefined;

  constructor(setup: JobSetup) {
    this.#setup = setup;
  }

  #scratchFolder(): string {
    return (this.#scratch ??= makeScratch(this.#setup.settings.tmpDir));
  }

  listInputs(groups: readonly string[][]): Promise<Listing> {
    return this.#inputs.list(groups, this.#setup, () => this.#scratchFolder());
  }

  unpackInputs(rawGroups: number[]): Promise<Listing> {
    return this.#inputs.unpack(rawGroups);
  }

  async open(isInput: (path: string) => boolean): Promise<PlanningTools> {
    const inputs = this.#inputs.current;
    const { settings, tracker, stop } = this.#setup;
    const { output, to, overwrite = false } = settings;
    if (output !== undefined) this.#folder = new OutputFolder(output, overwrite, isInput);
    const scratch = this.#scratchFolder();
    const planningBytes = (this.#setup.job.planningBytes ?? 0) + listingBytes(inputs.length);
    const budget = divideMemory(settings.memoryBytes, settings.workers, planningBytes);
    tracker.stats.workers = budget.workers;
    const pool = new Pool(budget, settings, tracker, scratch, stop);
    const streams = new Streams(stop.signal, this.#inputs.deferred);
    const job = (this.#job = { settings, pool, tracker, streams, scratch, spareBuffers: [], signal: stop.signal });
    // The threads start up while the job makes its plan.
    pool.warm(inputs);
    if (to !== undefined) {
      this.#file = new (await import("./result-file.ts")).ResultFile(settings, isInput);
      await this.#file.open(scratch);
    }
    return {
      scratch,
      isCached: settings.cache !== undefined,
      head: async (how) => {
        const head = await streams.head(how?.input ? [how.input] : this.#inputs.current, how?.isStreamed);
        pool.warm(inputs, head.text);
        return head;
      },
      opening: this.#inputs.openings.of,
      workersHolding: (heldBytes) => workersHolding(budget, heldBytes),
      describe: pool.describe,
      ahead: async () => new (await import("./steps-ahead.ts")).StepsAhead(job, inputs),
    };
  }

  #resultDestination({ settings, signal }: RunningJob): Destination {
    const place = this.#folder
      ? { path: this.#folder.draft, name: settings.output!, durable: true }
      : (this.#file?.sink ?? streamSink(settings.stdout!, signal));
    return { ...outputFormOf(settings), place };
  }

  startStep(step: Step, index: number, isLast: boolean): StartedStep {
    const job = this.#job!;
    const planned = this.#setup.job;
    const isCached = index === 0 && job.settings.cache !== undefined;
    if (isCached) checkCacheSuits(step, isLast);
    this.#inputs.openings.clear();
    if (this.#file) this.#file.shape = step.shape;
    const folderOf = (stepIndex: number) => join(job.scratch, `step${stepIndex}`);
    const own = isLast ? this.#resultDestination(job) : scratchDestination(folderOf(index));
    const named = this.#folder && this.#resultDestination(job);
    const parts = (this.#parts = new PartWriter(step, own, named, job.tracker.stats.counters));
    return {
      async map(mapping, inputs) {
        job.pool.beginStep(step.heldBytes ?? 0);
        const shuffle = isCached
          ? await (await import("./cached-map.ts")).runCachedMap(job, mapping, inputs, parts, planned.contents?.())
          : await runMapPhase(job, mapping, inputs, parts);
        if (index > 0) removeFolder(folderOf(index - 1));
        return shuffle;
      },
      putHeader: (header) => void (parts.inputHeader = header),
      async reduce(shuffle) {
        job.pool.beginReducing();
        const runs = await runMergePhase(job, shuffle.runs);
        await runReducePhase(job, step, { ...shuffle, runs }, parts);
      },
      finish: () => parts.finish(),
      handOver: async () => partsAsInputs(folderOf(index), step),
    };
  }

  async commit(): Promise<void> {
    await this.#folder?.commit(this.#setup.settings.marksSuccess);
    await this.#file?.commit(this.#job!);
  }

  async close(): Promise<void> {
    await this.#parts?.abandon();
    await this.#file?.sink?.abandon();
    // Threads that still ran could write into the folders while they are being removed.
    await this.#job?.pool.close();
    const left = [
      (this.#folder ?? this.#file)?.dispose(),
      this.#scratch && !removeFolder(this.#scratch) && this.#scratch,
    ];
    for (const path of left.filter(Boolean))
      this.#setup.tracker.stats.notices.push(`can't remove ${path}; a later run will try again`);
  }
}
