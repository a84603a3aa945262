// Running jobs from a program. Every job file imports this module, so the engine is loaded only when it is called.
import { fileURLToPath } from "node:url";
import type { GroupOptions } from "../programs/group/plan.ts";
import type { DedupeOptions, SortOptions } from "../programs/sort/plan.ts";
import type { WordcountOptions } from "../programs/wordcount/plan.ts";
import type { RunOptions } from "../engine/coordinator/settings.ts";
import { UsageError } from "../core/errors.ts";
import type { Stats } from "../core/stats.ts";
import type { Job } from "../job/types.ts";
import type { JobOptions } from "../programs/job-file/plan.ts";
import type { TestOptions } from "../programs/job-file/test-job.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import type { Call } from "./option-names.ts";

export type RunJobOptions = RunOptions & JobOptions;
export type StreamJobOptions = Omit<
  RunJobOptions,
  "output" | "stdout" | "overwrite" | "outputFormat" | "header" | "compress"
>;

async function checkNames(call: Call, options: object): Promise<void> {
  (await import("./option-names.ts")).checkOptionNames(call, options);
}

async function run(call: Call, options: RunOptions, plan: () => Promise<PlannedJob>): Promise<Stats> {
  await checkNames(call, options);
  return (await import("./run.ts")).runPlanned(await plan(), options);
}

async function jobAt(file: string | URL, options: JobOptions): Promise<PlannedJob> {
  if (typeof file !== "string" && !(file instanceof URL)) {
    throw new UsageError("a job runs on worker threads, which load it themselves, so name its file by a path or a URL");
  }
  const path = file instanceof URL || file.startsWith("file:") ? fileURLToPath(file) : file;
  return (await import("../programs/job-file/plan.ts")).jobFile(path, options);
}

/** Runs the job that a file exports, and returns its statistics. */
export async function runJob(file: string | URL, options: RunJobOptions): Promise<Stats> {
  return run("runJob", options, () => jobAt(file, options));
}

/** Runs a job, and gives its `[key, value]` pairs in order. Leaving the loop stops the job. */
export async function* streamJob<K = any, V = any>(
  file: string | URL,
  options: StreamJobOptions,
): AsyncGenerator<[K, V], void> {
  await checkNames("streamJob", options);
  const { streamPairs } = await import("./stream.ts");
  for await (const pairs of streamPairs(await jobAt(file, options), options)) {
    for (const pair of pairs) {
      options.signal?.throwIfAborted();
      yield pair as [K, V];
    }
  }
}

/** Runs a job in the calling thread, on records as `map` would get them, and returns its pairs. */
export async function testJob<In, K, V>(
  job: Job<In, K, V>,
  records: Iterable<NoInfer<In>>,
  options: TestOptions = {},
): Promise<[K, V][]> {
  return (await import("../programs/job-file/test-job.ts")).runInMemory(job, records, options) as Promise<[K, V][]>;
}

export async function wordcount(options: RunOptions & WordcountOptions): Promise<Stats> {
  return run("wordcount", options, async () => (await import("../programs/wordcount/plan.ts")).wordcountJob(options));
}

export async function group(options: RunOptions & GroupOptions): Promise<Stats> {
  return run("group", options, async () => (await import("../programs/group/plan.ts")).groupJob(options));
}

export async function sort(options: RunOptions & SortOptions): Promise<Stats> {
  return run("sort", options, async () => (await import("../programs/sort/plan.ts")).sortJob(options));
}

export async function dedupe(options: RunOptions & DedupeOptions): Promise<Stats> {
  return run("dedupe", options, async () => (await import("../programs/sort/plan.ts")).dedupeJob(options));
}
