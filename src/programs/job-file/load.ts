// Loads a job file in a worker, and answers the questions about it that come up while it runs.
import { pathToFileURL } from "node:url";
import { JobDefinitionError } from "../../core/errors.ts";
import type { CounterTotals } from "../../core/user-counters.ts";
import type { Program } from "../../engine/task/program.ts";
import type { ProgramFiles } from "../../engine/task/step.ts";
import { checkedSteps, type JobStep, mappersOf } from "../../job/steps.ts";
import { loadData } from "./data.ts";
import { countersForJob } from "./job-context.ts";
import { describeThrown, jobError } from "./job-error.ts";
import { outlineOf } from "./outline.ts";
import { type JobFileSpec, JobProgram } from "./program.ts";

type Answer = Promise<{ description: boolean }>;

async function loadSteps(options: JobFileSpec, files: ProgramFiles): Promise<JobStep[]> {
  process.setSourceMapsEnabled(true);
  Error.stackTraceLimit = 30;
  const module = await import(pathToFileURL(files.module).href).catch((error) => {
    throw new JobDefinitionError(`can't load ${options.name}: ${describeThrown(error)}`);
  });
  return checkedSteps(module.default, options.name);
}

export async function load(options: JobFileSpec, files: ProgramFiles): Promise<Program> {
  const steps = await loadSteps(options, files);
  const { step, input, choosing, params } = options;
  const job = mappersOf(steps[step].job).get(input) ?? steps[step].job;
  const readsWhole = choosing && !choosing.getsLines && !job.fields;
  const use = readsWhole ? (await import("./map-source.ts")).useOfRecord(job.map) : undefined;
  const program = new JobProgram(job, { params, data: loadData(files.data) }, choosing, use);
  return Object.assign(program, { description: steps.map(outlineOf) });
}

/** Describes a step by whether its `map` seems to give the same pairs however its records are shared out. */
export async function loadSharingTest(options: JobFileSpec, files: ProgramFiles): Answer {
  const { job } = (await loadSteps(options, files))[options.step];
  if (job.stateless) return { description: true };
  const { showsState } = await import("./map-source.ts");
  return { description: ![...mappersOf(job).values()].some(({ map }) => showsState(map)) };
}

/** Describes a round by whether it ends its loop. */
export async function loadUntilTest(options: JobFileSpec & { counters: CounterTotals }, files: ProgramFiles): Answer {
  const { until } = (await loadSteps(options, files))[options.step].loop!;
  try {
    return { description: Boolean(await until!(countersForJob(options.counters))) };
  } catch (error) {
    throw jobError(error, "in until: ");
  }
}
