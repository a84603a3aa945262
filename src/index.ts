// The public names.
export { dedupe, group, runJob, sort, streamJob, testJob, wordcount } from "./api/library.ts";
export type { RunJobOptions, StreamJobOptions } from "./api/library.ts";
export type { GroupOptions } from "./programs/group/plan.ts";
export type { DedupeOptions, SortOptions } from "./programs/sort/plan.ts";
export type { WordcountOptions } from "./programs/wordcount/plan.ts";
export type { Logger, RunOptions } from "./engine/coordinator/settings.ts";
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
export type { Counters, Progress, Reject, Stats } from "./core/stats.ts";
export { aggregator, count, distinct, first, last, max, mean, min, percentile, sum, top } from "./job/aggregators.ts";
export type { Aggregator } from "./job/aggregators.ts";
export { chain, defineJob } from "./job/define.ts";
export type { Context, Emit, Job, Key, Values } from "./job/types.ts";
export type { TestOptions } from "./programs/job-file/test-job.ts";
