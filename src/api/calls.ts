// What the library's calls do, once they are loaded: check the options against their tables, plan and run.
import { PassThrough } from "node:stream";
import { fileURLToPath } from "node:url";
import { UsageError } from "../core/errors.ts";
import { type OptionTable, type Parsed, parseOptions } from "../core/options.ts";
import type { Stats } from "../core/stats.ts";
import { RUN_OPTIONS, RUN_OPTIONS_BUT_OUTPUT } from "../engine/coordinator/options.ts";
import type { EngineOptions } from "../engine/coordinator/settings.ts";
import type { PlannedJob } from "../engine/task/step.ts";
import { DEDUPE_OPTIONS, dedupeJob } from "../programs/dedupe/plan.ts";
import { FILTER_OPTIONS, filterJob } from "../programs/filter/plan.ts";
import { GROUP_OPTIONS } from "../programs/group/options.ts";
import { groupJob } from "../programs/group/plan.ts";
import { isNamed, JOB_FILE_OPTIONS, JOB_INPUT_OPTION } from "../programs/job-file/options.ts";
import { jobFile } from "../programs/job-file/plan.ts";
import { PATTERNS_OPTIONS, patternsJob } from "../programs/patterns/plan.ts";
import { SORT_OPTIONS, sortJob } from "../programs/sort/plan.ts";
import { WORDCOUNT_OPTIONS, wordcountJob } from "../programs/wordcount/plan.ts";
import { runPlanned } from "./run.ts";
import { streamPairs } from "./stream.ts";

function checked<Table extends OptionTable>(call: string, table: Table, given: object): Parsed<Table> {
  if (!given) throw new UsageError("the job needs options, such as { input, output }");
  return parseOptions(table, given, call);
}

function pathOf(file: string | URL): string {
  if (typeof file !== "string" && !(file instanceof URL)) {
    throw new UsageError("a job runs on worker threads, which load it themselves, so name its file by a path or a URL");
  }
  return file instanceof URL || file.startsWith("file:") ? fileURLToPath(file) : file;
}

/** `table` has the options that the call takes besides those of every job file. */
function plannedFile(call: string, table: OptionTable, file: string | URL, given: object): [PlannedJob, EngineOptions] {
  const { input, ...options } = checked(call, { ...table, ...JOB_FILE_OPTIONS, input: JOB_INPUT_OPTION }, given);
  if (!isNamed(input)) return [jobFile(pathOf(file), options), { ...options, input }];
  return [jobFile(pathOf(file), { ...options, namedPaths: input }), { ...options, input: Object.values(input).flat() }];
}

export function runJob(file: string | URL, given: object): Promise<Stats> {
  return runPlanned(...plannedFile("runJob", RUN_OPTIONS, file, given));
}

export function streamJob(
  file: string | URL,
  given: object,
  onEnd: (stats: Stats) => void,
): AsyncGenerator<unknown[], void> {
  return streamPairs(...plannedFile("streamJob", RUN_OPTIONS_BUT_OUTPUT, file, given), onEnd);
}

function builtIn<Table extends OptionTable>(name: string, table: Table, plan: (options: Parsed<Table>) => PlannedJob) {
  return (given: object): Promise<Stats> => {
    // One object of options may serve a job file too. Its `params` can't change what a built-in does.
    const options = checked(name, { ...RUN_OPTIONS, params: JOB_FILE_OPTIONS.params, ...table }, given);
    return runPlanned(plan(options as Parsed<Table>), options as Parsed<typeof RUN_OPTIONS>);
  };
}

export const wordcount = builtIn("wordcount", WORDCOUNT_OPTIONS, wordcountJob);
export const filter = builtIn("filter", FILTER_OPTIONS, filterJob);
export const group = builtIn("group", GROUP_OPTIONS, groupJob);
export const patterns = builtIn("patterns", PATTERNS_OPTIONS, patternsJob);
const runSort = builtIn("sort", SORT_OPTIONS, sortJob);
/** A check writes nothing, so its caller need not say where to. */
export const sort = (given: { check?: boolean }) =>
  runSort(given?.check ? { stdout: new PassThrough(), ...given } : given);
export const dedupe = builtIn("dedupe", DEDUPE_OPTIONS, dedupeJob);
