// The public names.
export { dedupe, filter, group, patterns, runJob, sort, streamJob, testJob, wordcount } from "./api/library.ts";
export type {
  DedupeOptions,
  FilterOptions,
  GroupOptions,
  JobStream,
  PatternsOptions,
  RunJobOptions,
  RunOptions,
  SortOptions,
  StreamJobOptions,
  WordcountOptions,
} from "./api/library.ts";
export type { Logger } from "./engine/coordinator/options.ts";
export {
  BadRecordError,
  InputError,
  JobCodeError,
  JobDefinitionError,
  LimitError,
  MapfoldError,
  OutputError,
  TaskError,
  UsageError,
} from "./core/errors.ts";
export type { Counters, OrderCheck, Progress, Reject, Stats } from "./core/stats.ts";
export { aggregator, count, distinct, first, last, max, mean, min, percentile, sum, top } from "./job/aggregators.ts";
export type { Aggregator } from "./job/aggregators.ts";
export { chain, defineJob, iterate } from "./job/define.ts";
export type { DefinedJob } from "./job/define.ts";
export type { Context, Emit, Job, Key, Values } from "./job/types.ts";
export type { TestOptions } from "./programs/job-file/test-job.ts";
