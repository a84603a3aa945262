// Plans a job file, or a job that is given as code.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { explained, JobDefinitionError, UsageError } from "../../core/errors.ts";
import { onScratch } from "../../core/files.ts";
import { assignments, type Parsed } from "../../core/options.ts";
import { builtFile } from "../../core/paths.ts";
import { MIB } from "../../core/units.ts";
import type { PlannedJob, Planning, Step } from "../../engine/task/step.ts";
import { FORMAT_OPTIONS } from "../../formats/options.ts";
import { FROM_STEP_BEFORE, statedFormat } from "../../formats/spec.ts";
import { CHOOSING_OPTIONS } from "../../query/options.ts";
import { planQuery } from "../../query/plan.ts";
import { INLINE_MODULE } from "./job-error.ts";
import { loneModule } from "./lone-module.ts";
import type { JobFileSpec, StepOutline } from "./program.ts";
import type { Choosing } from "./records.ts";

const JOB_MODULE = "job.mjs";
const BUNDLER_BYTES = 44 * MIB;
const AGGREGATORS = "sum, count, min, max, mean, first, last, distinct, percentile, top";
const ONE_AGGREGATOR = String.raw`(?:sum|count|min|max|mean|first|last|distinct|(?:percentile|top)\([\d.]+\))`;
const AGGREGATOR_CODE = new RegExp(
  String.raw`^(?:${ONE_AGGREGATOR}|\{(?:(?:\w+:)?${ONE_AGGREGATOR},?)+\}|\[(?:${ONE_AGGREGATOR},?)+\])$`,
);

export const JOB_FILE_OPTIONS = {
  params: { ...assignments("name=value, for context.params", "D"), flag: "define" },
  ...CHOOSING_OPTIONS,
  ...FORMAT_OPTIONS,
};

type JobOptions = Parsed<typeof JOB_FILE_OPTIONS>;

/** How the first step reads and chooses its records. The options beat what the job says. */
async function planReading({ reading: own, fields, reducers }: StepOutline, options: JobOptions, given: Planning) {
  const source = statedFormat(options) ? options : own;
  const stated = { format: source.format, regex: source.regex, logFormat: source.logFormat };
  // A job that names no format and no field gets lines, even if a condition needs them cut up.
  const getsLines = fields.length === 0 && statedFormat(stated) === undefined && !(options.unnest ?? own.unnest);
  const isStreamed = (given.reducers ?? reducers) === 0;
  const planning: Planning = { ...given, reducers: 1, head: (how) => given.head({ ...how, isStreamed }) };
  const isCut = options.where ?? options.since ?? options.until;
  const settings = { ...own, ...options, ...stated, ...(getsLines && !isCut && { format: "lines" as const }) };
  const { query, step } = await planQuery(settings, fields, planning, "lines");
  return { query, getsLines, formats: step.formats, expectedFields: step.expectedFields };
}

interface JobCode {
  /** What to call the job in messages. */
  name: string;
  /** The file as it was written, and a module of it that this machine can load. */
  path: string;
  modulePath: string;
}

/** The module that the tasks load. */
async function moduleForTasks({ path, modulePath }: JobCode, { scratch, shippedRuntime }: Planning): Promise<string> {
  if (shippedRuntime === undefined) return modulePath;
  const { bundlePortableJob } = await import("./bundle.ts");
  const portablePath = join(scratch, "portable", JOB_MODULE);
  await bundlePortableJob(path, portablePath, shippedRuntime);
  return portablePath;
}

async function planSteps(code: JobCode, options: JobOptions, planning: Planning): Promise<Step[]> {
  const programOf = (step: number, module: string, choosing?: Choosing) => ({
    name: "job-file",
    options: { name: code.name, step, params: options.params ?? {}, choosing } satisfies JobFileSpec,
    files: { module },
  });
  const outlines = (await planning.describe(programOf(0, code.modulePath))) as StepOutline[];
  const { formats, expectedFields, ...choosing } = await planReading(outlines[0], options, planning);
  const taskModule = await moduleForTasks(code, planning);
  const steps = outlines.map(({ loop, ...outline }, index): Step => {
    const reducers = (index === outlines.length - 1 ? planning.reducers : undefined) ?? outline.reducers ?? 1;
    return {
      program: programOf(index, taskModule, index === 0 ? choosing : undefined),
      ...(index === 0 ? { formats, expectedFields } : { formats: FROM_STEP_BEFORE }),
      reducers,
      cut: outline.keepsState ? "never" : "anywhere",
      slowRecords: outline.emitsPerTask
        ? undefined
        : { sharingTest: { ...programOf(index, code.modulePath), name: "job-file-sharing" } },
      loop: loop && {
        ...loop,
        until: loop.until ? { ...programOf(index, code.modulePath), name: "job-file-until" } : undefined,
      },
    };
  });
  const { loop, reducers } = steps.at(-1)!;
  const program = { name: "job-file-closing", options: {} };
  if (loop?.until) steps.push({ program, formats: FROM_STEP_BEFORE, reducers, cut: "anywhere", closesLoop: true });
  return steps;
}

export function jobFile(path: string, options: JobOptions): PlannedJob {
  return {
    name: basename(path),
    protectedFiles: [path],
    planningBytes: BUNDLER_BYTES,
    async plan(planning) {
      const read = <T>(action: () => T) => explained(JobDefinitionError, `can't read the job file ${path}`, action);
      read(() => statSync(path));
      if (!/\.[cm]?[jt]s$/.test(path)) {
        throw new JobDefinitionError(
          `${path} is no job file\nName a .ts, .mts, .js or .mjs file first, and then the inputs.`,
        );
      }
      const modulePath = join(planning.scratch, JOB_MODULE);
      const lone = await loneModule(
        path,
        read(() => readFileSync(path, "utf8")),
      );
      if (lone === undefined) await (await import("./bundle.ts")).bundleJob(path, modulePath);
      else onScratch(modulePath, () => writeFileSync(modulePath, lone));
      return planSteps({ name: path, path, modulePath }, options, planning);
    },
  };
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
  return {
    name: "inline job",
    plan(planning) {
      const modulePath = join(planning.scratch, INLINE_MODULE);
      onScratch(modulePath, () => writeFileSync(modulePath, source));
      return planSteps({ name: "the job", path: modulePath, modulePath }, options, planning);
    },
  };
}
