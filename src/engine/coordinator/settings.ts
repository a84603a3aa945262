import type { WriteStream } from "node:tty";
import { UsageError } from "../../core/errors.ts";
import type { Parsed } from "../../core/options.ts";
import { isUrl, isWithin } from "../../core/paths.ts";
import { formatSize, GIB, MIB } from "../../core/units.ts";
import { areIntermediate } from "../../formats/spec.ts";
import { formOfFile } from "../../output/file-endings.ts";
import type { OutputForm, OutputFormatId } from "../../output/formats.ts";
import type { PlannedJob, Step } from "../task/step.ts";
import { defaultMemoryBytes, defaultTmpDir, defaultWorkers, LEAST_MEMORY_BYTES } from "./machine.ts";
import type { RUN_OPTIONS } from "./options.ts";

const DEFAULT_MAX_RECORD_BYTES = 64 * MIB;
const DEFAULT_ATTEMPTS = 3;
const DEFAULT_TASK_TIMEOUT_MS = 600_000;
const SPARK_TASK_MEMORY_BYTES = GIB;

/** The parsed options of every job, and what only the package's own front ends set. */
export interface EngineOptions extends Omit<Parsed<typeof RUN_OPTIONS>, "outputFormat"> {
  outputFormat?: OutputFormatId;
  /** The process runs nothing but this job, so all its memory is the job's. */
  ownsProcess?: boolean;
  /** If false, the output folder gets no `_SUCCESS`. */
  marksSuccess?: boolean;
}

export type Settings = ReturnType<typeof resolveSettings>;

/** Checks that the options go together, and fills in the defaults. */
export function resolveSettings(
  options: EngineOptions,
  job: Pick<PlannedJob, "defaultOutputFormat" | "needsHeader" | "runsOwnCode" | "takeSummary">,
) {
  if (options.to !== undefined) options = { ...options, ...formOfFile(options.to, options) };
  const hasPlace = (options.to ?? options.output) !== undefined;
  const { cache, outputFormat = job.defaultOutputFormat ?? "text" } = options;
  const memoryBytes = options.memory ?? (options.spark === undefined ? defaultMemoryBytes() : SPARK_TASK_MEMORY_BYTES);
  const refusals: [unknown, string][] = [
    [options.input === undefined || options.input === "", "the job needs an input"],
    [options.output === "", "--output needs the name of a folder"],
    [!hasPlace && !options.stdout, "the job needs an output folder, a file as to, or a stream as stdout"],
    [options.overwrite && !hasPlace, "--overwrite needs --output DIR or --to FILE"],
    [options.spark === undefined && options.sparkConf !== undefined, "--spark-conf needs --spark MASTER"],
    [
      options.spark === undefined && isUrl(options.output ?? ""),
      `${options.output} is not on this machine\nTo write it on a cluster, run the job there with --spark MASTER.`,
    ],
    [cache === "", "--cache needs the name of a folder"],
    [cache === undefined && options.cacheSize !== undefined, "--cache-size needs --cache DIR"],
    [
      cache !== undefined && (options.spark !== undefined || isUrl(cache)),
      "--cache keeps map results on this machine, so it goes with neither --spark nor a URL",
    ],
    [
      cache !== undefined && options.output !== undefined && isWithin(cache, options.output),
      "--cache can't be in the output folder, which holds only the result",
    ],
    [memoryBytes < LEAST_MEMORY_BYTES, `--memory must be 256M or more, not ${formatSize(memoryBytes)}`],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
  return Object.freeze({
    ...options,
    input: [options.input!].flat(),
    outputFormat,
    needsHeader: job.needsHeader,
    takeSummary: job.takeSummary,
    memoryBytes,
    workers: options.workers ?? defaultWorkers(),
    runsOwnCode: job.runsOwnCode,
    /** The pool may leave a core idle at first. It takes a user who says how to divide the work at their word. */
    mayBeBrief: !job.runsOwnCode && options.workers === undefined && options.splitSize === undefined,
    splitBytes: options.splitSize,
    tmpDir: options.tmpDir ?? defaultTmpDir(),
    maxBad: options.maxBad ?? (options.skipBad || options.rejects ? Infinity : 0),
    maxRecordBytes: options.maxRecord ?? DEFAULT_MAX_RECORD_BYTES,
    attempts: options.attempts ?? DEFAULT_ATTEMPTS,
    taskTimeoutMs: options.taskTimeout ?? DEFAULT_TASK_TIMEOUT_MS,
  });
}

/** For the first step of a job with --cache. */
export function checkCacheSuits({ reducers }: Step, isOnlyStep: boolean): void {
  if (reducers > 0) return;
  const which = isOnlyStep ? "this job" : "this job's first step";
  throw new UsageError(`--cache keeps the sorted pairs of a shuffle, and ${which} has no shuffle\nLeave out --cache.`);
}

/** How the job's result is written. */
export function outputFormOf({ outputFormat, header, needsHeader, compress, output, stdout }: Settings): OutputForm {
  // A terminal of unknown size has 0 columns.
  const width = (output === undefined && (stdout as WriteStream | undefined)?.columns) || undefined;
  return { format: outputFormat, header, needsHeader, compress, width };
}

/** What the settings allow a step's map tasks. */
export function recordLimits({ formats }: Step, { maxRecordBytes, maxBad, rejects }: Settings) {
  // --max-record limits the user's records, not what an earlier step wrote.
  return {
    maxRecordBytes: areIntermediate(formats) ? Infinity : maxRecordBytes,
    maxBad,
    listsRejects: rejects !== undefined,
  };
}
