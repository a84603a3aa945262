// Running jobs from a program. Every job file imports this module, so the engine is loaded only when it is called.
import { createRequire } from "node:module";
import { withOwnClass } from "../core/errors.ts";
import type { Given, Many } from "../core/options.ts";
import type { Stats } from "../core/stats.ts";
import type { RUN_OPTIONS, RUN_OPTIONS_BUT_OUTPUT } from "../engine/coordinator/options.ts";
import type { Job, TestRecords } from "../job/types.ts";
import type { DEDUPE_OPTIONS } from "../programs/dedupe/plan.ts";
import type { FILTER_OPTIONS } from "../programs/filter/plan.ts";
import type { GROUP_OPTIONS } from "../programs/group/options.ts";
import type { JOB_FILE_OPTIONS, NamedPaths } from "../programs/job-file/options.ts";
import type { TestOptions } from "../programs/job-file/test-job.ts";
import type { PATTERNS_OPTIONS } from "../programs/patterns/plan.ts";
import type { SORT_OPTIONS } from "../programs/sort/plan.ts";
import type { WORDCOUNT_OPTIONS } from "../programs/wordcount/plan.ts";
import type { Calls } from "./engine.ts";

/** What every job takes. A size is bytes or text such as "256M"; a time is milliseconds or text such as "30s". */
export type RunOptions = Given<typeof RUN_OPTIONS> & { input: Many };
type JobFileOptions<Table> = Omit<Given<Table & typeof JOB_FILE_OPTIONS>, "input"> & { input: Many | NamedPaths };
export type RunJobOptions = JobFileOptions<typeof RUN_OPTIONS>;
export type StreamJobOptions = JobFileOptions<typeof RUN_OPTIONS_BUT_OUTPUT>;
export type WordcountOptions = Given<typeof WORDCOUNT_OPTIONS>;
export type FilterOptions = Given<typeof FILTER_OPTIONS>;
export type GroupOptions = Given<typeof GROUP_OPTIONS>;
export type PatternsOptions = Given<typeof PATTERNS_OPTIONS>;
export type SortOptions = Given<typeof SORT_OPTIONS>;
export type DedupeOptions = Given<typeof DEDUPE_OPTIONS>;

type Engine = typeof import("./engine.ts");

function loadEngine(): Engine {
  const engine: Engine = createRequire(import.meta.url)("./library.cjs");
  engine.importPackagesWith((name) => import(name));
  return engine;
}

/** The engine is bundled apart, with its own copies of the error classes. A caller tests against those exported here. */
function asPublic(error: unknown, engine: Engine | undefined): unknown {
  return engine && error instanceof engine.MapfoldError ? withOwnClass(error) : error;
}

async function loadAndCall(options: object | undefined, call: (calls: Calls) => Promise<Stats>): Promise<Stats> {
  const engine = loadEngine();
  return engine.loadAndCall(options, call).catch((error) => Promise.reject(asPublic(error, engine)));
}

/** Runs the job that a file exports, and returns its statistics. */
export function runJob(file: string | URL, options: RunJobOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.runJob(file, options));
}

export interface JobStream<K, V> extends AsyncGenerator<[K, V], void> {
  /** Resolves after the last pair has been read. It rejects if the job fails, or if the loop is left before that. */
  readonly stats: Promise<Stats>;
}

/** Runs a job, and gives its `[key, value]` pairs in order. Leaving the loop stops the job. */
export function streamJob<K = any, V = any>(file: string | URL, options: StreamJobOptions): JobStream<K, V> {
  let resolve: (stats: Stats) => void;
  let reject: (error: unknown) => void;
  const stats = new Promise<Stats>((...settle) => ([resolve, reject] = settle));
  // The loop throws the same error, so nobody has to wait for this promise.
  stats.catch(() => {});
  async function* pairs(): AsyncGenerator<[K, V], void> {
    let engine: Engine | undefined;
    try {
      engine = loadEngine();
      for await (const batch of (await engine.loadCalls()).streamJob(file, options, resolve)) {
        for (const pair of batch) {
          options.signal?.throwIfAborted();
          yield pair as [K, V];
        }
      }
    } catch (thrown) {
      const error = asPublic(thrown, engine);
      reject(error);
      throw error;
    } finally {
      reject(new DOMException("the job was stopped, since its pairs were not read to the end", "AbortError"));
    }
  }
  return Object.assign(pairs(), { stats });
}

/**
 * Runs a job in the calling thread, on records as `map` would get them, and returns its pairs. An object has the records
 * of each of several files, or of each named input.
 */
export async function testJob<In, K, V>(
  job: Job<In, K, V>,
  // The second is for callers whose `In` is itself a type parameter.
  records: TestRecords<NoInfer<In>> | Iterable<NoInfer<In>>,
  options: TestOptions = {},
): Promise<[K, V][]> {
  return (await import("../programs/job-file/test-job.ts")).runInMemory(job, records, options) as Promise<[K, V][]>;
}

export function wordcount(options: RunOptions & WordcountOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.wordcount(options));
}

export function filter(options: RunOptions & FilterOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.filter(options));
}

export function group(options: RunOptions & GroupOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.group(options));
}

export function patterns(options: RunOptions & PatternsOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.patterns(options));
}

export function sort(options: RunOptions & SortOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.sort(options));
}

export function dedupe(options: RunOptions & DedupeOptions): Promise<Stats> {
  return loadAndCall(options, (calls) => calls.dedupe(options));
}
