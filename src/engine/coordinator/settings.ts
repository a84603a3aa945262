import type { Writable } from "node:stream";
import { UsageError } from "../../core/errors.ts";
import { MAX_REDUCERS } from "../../core/limits.ts";
import { isUrl } from "../../core/paths.ts";
import type { Progress } from "../../core/stats.ts";
import { clamp, formatSize, GIB, MIB, parseCount, parseDuration, parseSize } from "../../core/units.ts";
import { OUTPUT_FORMATS, type OutputFormat } from "../../output/spec.ts";
import type { Step } from "../task/step.ts";
import { defaultTmpDir, usableCores, usableMemoryBytes } from "./machine.ts";

const LEAST_MEMORY_BYTES = 256 * MIB;
const SPARK_TASK_MEMORY_BYTES = GIB;
const MAX_WORKERS = 1024;

/** A pino logger fits. */
export type Logger = Record<"debug" | "info" | "warn", (fields: object, message: string) => void>;

/** What every job takes. A size is bytes or text such as "256M"; a time is milliseconds or text such as "30s". */
export interface RunOptions {
  /** Files, folders, globs or named pipes. "-" is stdin. */
  input: string | readonly string[];
  /** The folder for the part files. */
  output?: string;
  /** Takes the parts, in order, if there is no `output`. It is not ended. */
  stdout?: Writable;
  overwrite?: boolean;
  outputFormat?: OutputFormat;
  /** Put the column names on top of `tsv`. */
  header?: boolean;
  compress?: "gzip";
  reducers?: number | string;
  workers?: number | string;
  memory?: number | string;
  splitSize?: number | string;
  tmpDir?: string;
  encoding?: string;
  /** Each of these three has bad records left out, where they would stop the job. `rejects` is a file to list them in. */
  skipBad?: boolean;
  maxBad?: number | string;
  rejects?: string;
  maxRecord?: number | string;
  attempts?: number | string;
  taskTimeout?: number | string;
  /** Files for the statistics, as JSON and as a page. */
  stats?: string;
  report?: string;
  /** A Spark master, such as "yarn", to run the job there. `memory` is then for each task. */
  spark?: string;
  /** Spark properties, by name or as "name=value". */
  sparkConf?: string | readonly string[] | Record<string, string>;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  logger?: Logger;
}

/** What only the package's own front ends set. */
export interface EngineOptions extends RunOptions {
  /** The process runs nothing but this job, so all its memory is the job's. */
  ownsProcess?: boolean;
  /** Write pairs that a program can read back, in place of an output format. */
  handover?: boolean;
  /** If false, the output folder gets no `_SUCCESS`. */
  marksSuccess?: boolean;
}

export type Settings = ReturnType<typeof resolveSettings>;

function optional<T>(value: string | number | undefined, parse: (value: string | number) => T): T | undefined {
  return value === undefined ? undefined : parse(value);
}

function defaultMemoryBytes({ spark }: RunOptions): number {
  if (spark !== undefined) return SPARK_TASK_MEMORY_BYTES;
  return clamp(Math.floor(usableMemoryBytes() / 4), LEAST_MEMORY_BYTES, 4 * GIB);
}

/** Checks the options, and fills in the defaults. */
export function resolveSettings(options: EngineOptions, defaultFormat: OutputFormat = "text") {
  const { outputFormat = defaultFormat, compress } = options;
  const memoryBytes = parseSize("--memory", options.memory ?? defaultMemoryBytes(options));
  const refusals: [unknown, string][] = [
    [options.input === undefined || options.input === "", "the job needs an input"],
    [options.output === "", "--output needs the name of a folder"],
    [options.output === undefined && !options.stdout, "the job needs an output folder, or a stream as stdout"],
    [options.overwrite && options.output === undefined, "--overwrite needs --output DIR"],
    [options.spark === undefined && options.sparkConf !== undefined, "--spark-conf needs --spark MASTER"],
    [
      options.spark === undefined && isUrl(options.output ?? ""),
      `${options.output} is not on this machine\nTo write it on a cluster, run the job there with --spark MASTER.`,
    ],
    [memoryBytes < LEAST_MEMORY_BYTES, `--memory must be 256M or more, not ${formatSize(memoryBytes)}`],
    [
      !OUTPUT_FORMATS.includes(outputFormat),
      `--output-format needs one of ${OUTPUT_FORMATS.join(", ")}, not "${outputFormat}"`,
    ],
    [compress !== undefined && compress !== "gzip", `--compress can only be gzip, not "${compress}"`],
  ];
  for (const [applies, message] of refusals) if (applies) throw new UsageError(message);
  return Object.freeze({
    ...options,
    input: [options.input].flat(),
    outputFormat,
    memoryBytes,
    reducers: optional(options.reducers, (value) => parseCount("--reducers", value, 0, MAX_REDUCERS)),
    workers: parseCount("--workers", options.workers ?? usableCores(), 1, MAX_WORKERS),
    splitBytes: optional(options.splitSize, (value) => parseSize("--split-size", value)),
    tmpDir: options.tmpDir ?? defaultTmpDir(),
    maxBad:
      optional(options.maxBad, (value) => parseCount("--max-bad", value, 0)) ??
      (options.skipBad || options.rejects ? Infinity : 0),
    maxRecordBytes: parseSize("--max-record", options.maxRecord ?? 64 * MIB),
    attempts: parseCount("--attempts", options.attempts ?? 3, 1),
    taskTimeoutMs: parseDuration("--task-timeout", options.taskTimeout ?? "10m"),
  });
}

/** What the settings allow a step's map tasks. */
export function recordLimits({ read }: Step, { maxRecordBytes, maxBad, rejects }: Settings) {
  // What an earlier step wrote is no user's record.
  return {
    maxRecordBytes: read.format === "handover" ? Infinity : maxRecordBytes,
    maxBad,
    listsRejects: rejects !== undefined,
  };
}
