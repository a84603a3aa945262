// Plain JavaScript has no compiler to catch a misspelt option, and a job that passed over it would give a wrong result.
import type { GroupOptions } from "../programs/group/plan.ts";
import type { RefineOptions } from "../query/spec.ts";
import type { DedupeOptions, SortOptions } from "../programs/sort/plan.ts";
import type { WordcountOptions } from "../programs/wordcount/plan.ts";
import type { RunOptions } from "../engine/coordinator/settings.ts";
import { UsageError } from "../core/errors.ts";
import { suggestion } from "../core/wording.ts";
import type { JobOptions } from "../programs/job-file/plan.ts";

/** The compiler sees to it that no name is missing. */
type Names<Options> = Record<Exclude<keyof Options, keyof (RunOptions & JobOptions)>, 1>;

const OF_EVERY_JOB: Record<keyof (RunOptions & JobOptions), 1> = {
  input: 1,
  output: 1,
  stdout: 1,
  overwrite: 1,
  outputFormat: 1,
  header: 1,
  compress: 1,
  reducers: 1,
  workers: 1,
  memory: 1,
  splitSize: 1,
  tmpDir: 1,
  encoding: 1,
  skipBad: 1,
  maxBad: 1,
  rejects: 1,
  maxRecord: 1,
  attempts: 1,
  taskTimeout: 1,
  stats: 1,
  report: 1,
  spark: 1,
  sparkConf: 1,
  signal: 1,
  onProgress: 1,
  logger: 1,
  params: 1,
  format: 1,
  separator: 1,
  noHeader: 1,
  logFormat: 1,
  regex: 1,
  recordDelimiter: 1,
  recordStart: 1,
  tz: 1,
};

const REFINING: Names<RefineOptions> = { extract: 1, lookup: 1, on: 1, where: 1, route: 1 };

const OF_CALL = {
  runJob: {},
  streamJob: {},
  wordcount: { words: 1, top: 1 } satisfies Names<WordcountOptions>,
  group: { ...REFINING, by: 1, agg: 1, top: 1 } satisfies Names<GroupOptions>,
  sort: { ...REFINING, by: 1, numeric: 1, reverse: 1 } satisfies Names<SortOptions>,
  dedupe: { ...REFINING, by: 1, count: 1, keepOrder: 1 } satisfies Names<DedupeOptions>,
};

export type Call = keyof typeof OF_CALL;

export function checkOptionNames(call: Call, options: object): void {
  if (!options) throw new UsageError("the job needs options, such as { input, output }");
  const known = Object.keys({ ...OF_EVERY_JOB, ...OF_CALL[call] });
  const [unknown] = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name)) ?? [];
  if (unknown !== undefined) throw new UsageError(`${call} has no option "${unknown}".${suggestion(unknown, known)}`);
}
