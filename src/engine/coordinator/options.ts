// The options that every job takes. `settings.ts` checks how they go together, and fills in the defaults.
import type { Writable } from "node:stream";
import { MAX_REDUCERS, MAX_WORKERS } from "../../core/limits.ts";
import { assignments, choice, count, duration, flag, libraryOnly, section, size, text } from "../../core/options.ts";
import type { Many } from "../../core/options.ts";
import type { Progress } from "../../core/stats.ts";
import { OUTPUT_FORMAT_NAMES } from "../../output/formats.ts";

/** A pino logger fits. */
export type Logger = Record<"debug" | "info" | "warn", (fields: object, message: string) => void>;

const isName = (name: unknown) => typeof name === "string";
const isFunction = (value: unknown) => typeof value === "function";

export const INPUT_OPTIONS = section("Reading:", {
  /** Files, folders, globs or named pipes. "-" is stdin. */
  input: libraryOnly<Many>("a path, or an array of paths", (input) => [input].flat().every(isName)),
  encoding: text("The input's encoding, if not UTF-8: gbk, windows-1252, shift_jis, …"),
});

export const OUTPUT_OPTIONS = section("Output:", {
  to: text("Write one file: .csv, .tsv, .jsonl, .txt (or with .gz), .parquet, .svg (a chart)"),
  output: text("Write part files to this new folder, as Hadoop does [stdout]", "o"),
  /** Takes the parts, in order, if there is neither `to` nor `output`. It is not ended. */
  stdout: libraryOnly<Writable>("a writable stream", (stream) => isFunction(stream.write)),
  overwrite: flag("Replace the --to file, or an earlier result in the --output folder"),
  outputFormat: choice(`The output format: ${OUTPUT_FORMAT_NAMES.join(", ")}`, OUTPUT_FORMAT_NAMES),
  header: flag("Start tsv output with the column names"),
  compress: choice("Compress the output: gzip", ["gzip"]),
});

const PART_OPTIONS = section("Output:", {
  reducers: count("The number of part files [1]", 0, MAX_REDUCERS, "R"),
});

export const BAD_RECORD_OPTIONS = section("Bad records:", {
  skipBad: flag("Leave out records that can't be parsed, and say how many"),
  maxBad: count("Leave out at most N bad records", 0),
  rejects: text("Leave out bad records, and list them in this file"),
  maxRecord: size("The size above which a record is bad [64M]"),
});

export const RESOURCE_OPTIONS = section("Resources:", {
  workers: count("Worker threads [one for each core]", 1, MAX_WORKERS, "j"),
  memory: size("Peak memory of the process, from 256M [a quarter of the machine, up to 4G]"),
  splitSize: size("Bytes for each map task [by input size]"),
  tmpDir: text("The folder for scratch files"),
  attempts: count("Tries for a task that dies or hangs [3]", 1),
  taskTimeout: duration("How long a task may make no progress [10m]"),
});

const CACHE_OPTIONS = section("Resources:", {
  cache: text("Keep partial results in this folder, so that a rerun reads only what is new"),
  cacheSize: size("The size limit of the cache [10G]"),
});

export const REPORT_OPTIONS = section("Reporting:", {
  stats: text("Write counters, phases and tasks to this JSON file"),
  report: text("Write an HTML page that shows where the time went"),
  /** Stops the job. */
  signal: libraryOnly<AbortSignal>("an AbortSignal", (signal) => isFunction(signal.throwIfAborted)),
  onProgress: libraryOnly<(progress: Progress) => void>("a function", isFunction),
  logger: libraryOnly<Logger>("an object with the functions debug, info and warn", (logger) =>
    [logger.debug, logger.info, logger.warn].every(isFunction),
  ),
});

const SPARK_OPTIONS = section("On a cluster:", {
  spark: text("Run on this Spark master: yarn, spark://HOST:7077, 'local[2]', …"),
  sparkConf: assignments("name=value sets a Spark property; repeatable"),
});

/** For a job whose result goes to its caller. */
export const RUN_OPTIONS_BUT_OUTPUT = {
  ...INPUT_OPTIONS,
  ...PART_OPTIONS,
  ...BAD_RECORD_OPTIONS,
  ...RESOURCE_OPTIONS,
  ...CACHE_OPTIONS,
  ...REPORT_OPTIONS,
  ...SPARK_OPTIONS,
};

export const RUN_OPTIONS = { ...INPUT_OPTIONS, ...OUTPUT_OPTIONS, ...RUN_OPTIONS_BUT_OUTPUT };
