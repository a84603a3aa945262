// Plans a job file, or a job that is given as code.
import { statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { explained, JobDefinitionError, UsageError } from "../../core/errors.ts";
import { onScratch } from "../../core/files.ts";
import { builtFile } from "../../core/paths.ts";
import { MIB } from "../../core/units.ts";
import type { PlannedJob } from "../../engine/task/step.ts";
import { checkInputNames } from "../../job/input-names.ts";
import { storeData } from "./data.ts";
import { INLINE_MODULE } from "./job-error.ts";
import type { CompiledJob, JobSource } from "./loader/load-job.ts";
import type { JobOptions } from "./options.ts";
import type { StepOutline } from "./outline.ts";
import { takesWholeFiles } from "./plan-inputs.ts";
import { groupNamed, type LoadedJob, planSteps, specOf } from "./plan-steps.ts";

const COMPILER_BYTES = 44 * MIB;
const LOADS_MODULES = /\b(?:import|require|__dirname|__filename)\b/;
const AGGREGATORS = "sum, count, min, max, mean, first, last, distinct, percentile, top";
const ONE_AGGREGATOR = String.raw`(?:sum|count|min|max|mean|first|last|distinct|(?:percentile|top)\([\d.]+\))`;
const AGGREGATOR_CODE = new RegExp(
  String.raw`^(?:${ONE_AGGREGATOR}|\{(?:(?:\w+:)?${ONE_AGGREGATOR},?)+\}|\[(?:${ONE_AGGREGATOR},?)+\])$`,
);

/** The job as it was written, and a module of it that this machine can load. */
type JobCode = CompiledJob & { source: JobSource };

type LoadingTools = Parameters<NonNullable<PlannedJob["load"]>>[0];

async function compiled(source: JobSource, scratch: string): Promise<JobCode> {
  const { compileJob } = await import("./loader/load-job.ts");
  return { source, ...(await compileJob(source, scratch)) };
}

/** What tasks on other machines load in place of the module. */
async function portableFiles({ source }: JobCode, { isRemote, scratch }: LoadingTools) {
  return isRemote && (await import("./loader/portable.ts")).compilePortableJob(source, scratch);
}

async function loadJob(code: JobCode, options: JobOptions, tools: LoadingTools): Promise<LoadedJob> {
  const { name } = code.source;
  const data = storeData(options, tools.scratch);
  const localFiles = { module: code.modulePath, ...(data && { data }) };
  const program = { name: "job-file", options: specOf(name, 0, options), files: localFiles };
  const outlines = (await tools.describe(program)) as StepOutline[];
  const wanted = outlines[0].inputs.flatMap((input) => input.name ?? []);
  checkInputNames(wanted, Object.keys(options.namedPaths ?? {}), (input) => `--input ${input}=PATH`);
  return { name, outlines, localFiles, taskFiles: { ...localFiles, ...(await portableFiles(code, tools)) } };
}

/** What is the same wherever the code comes from. `writeCode` puts the job's module into the scratch folder. */
function plannedJob(options: JobOptions, writeCode: (scratch: string) => Promise<JobCode> | JobCode) {
  const { namedPaths, dataFile } = options;
  let code: JobCode;
  let job: LoadedJob;
  return {
    protectedFiles: dataFile === undefined ? [] : [dataFile],
    inputGroups: namedPaths && Object.values(namedPaths).map((paths) => [paths].flat()),
    async load(tools) {
      code = await writeCode(tools.scratch);
      job = await loadJob(code, options, tools);
      const raw = job.outlines[0].inputs.filter((input) => takesWholeFiles(input, options));
      return raw.map((input) => groupNamed(input.name, options));
    },
    runsOwnCode: true,
    plan: (planning) => planSteps(job, options, planning),
    contents: () => code.contents(Object.values(options.params ?? {})),
  } satisfies Partial<PlannedJob>;
}

function writeModule(path: string, scratch: string): Promise<JobCode> {
  explained(JobDefinitionError, `can't read the job file ${path}`, () => statSync(path));
  if (!/\.[cm]?[jt]s$/.test(path)) {
    throw new JobDefinitionError(
      `${path} is no job file\nName a .ts, .mts, .js or .mjs file first, and then the inputs.`,
    );
  }
  return compiled({ name: path, path }, scratch);
}

export function jobFile(path: string, options: JobOptions): PlannedJob {
  const job = plannedJob(options, (scratch) => writeModule(path, scratch));
  return { ...job, name: basename(path), protectedFiles: [path, ...job.protectedFiles], planningBytes: COMPILER_BYTES };
}

function inlineFunction(option: string, parameters: string, code: string): string {
  const source = `${/\bawait\b/.test(code) ? "async " : ""}function (${parameters}) {{\n${code}\n}}`;
  try {
    new Function(`"use strict"; return ${source}`)();
  } catch (error) {
    throw new UsageError(`${option} has a syntax error: ${(error as Error).message}`);
  }
  return source;
}

export function inlineJob(map: string, reduce: string | undefined, options: JobOptions): PlannedJob {
  const isAggregator = reduce !== undefined && AGGREGATOR_CODE.test(reduce.replace(/\s/g, ""));
  if (reduce !== undefined && !isAggregator && /^\w+$/.test(reduce)) {
    throw new UsageError(
      `--reduce needs code, or one of the aggregators ${AGGREGATORS.replace(/percentile, top/, "percentile(P), top(N)")}`,
    );
  }
  const source = `import { ${AGGREGATORS} } from ${JSON.stringify(pathToFileURL(builtFile("index.js")).href)};
export default {
  map: ${inlineFunction("--map", "record, emit, context, line = record", map)},
  reduce: ${reduce === undefined || isAggregator ? reduce : inlineFunction("--reduce", "key, values, emit, context", reduce)},
};`;
  const job = plannedJob(options, (scratch) => {
    // Its imports are found from the working folder. Most such code has none, and needs no compiler.
    const written = { name: "the job", path: resolve(INLINE_MODULE), text: source };
    if (LOADS_MODULES.test(`${map} ${reduce}`)) return compiled(written, scratch);
    const modulePath = join(scratch, INLINE_MODULE);
    onScratch(modulePath, () => writeFileSync(modulePath, source));
    return {
      source: written,
      modulePath,
      contents: () => ({ files: [], packages: [], code: source, hasUnnamedCode: false }),
    };
  });
  return { ...job, name: "inline job" };
}
