// Turns the outline of a job into the steps that the engine runs.
import type { Planning, ProgramFiles, Step } from "../../engine/task/step.ts";
import { FROM_STEP_BEFORE } from "../../formats/spec.ts";
import { sliceOfGroup } from "../../input/input.ts";
import type { JobOptions } from "./options.ts";
import type { StepOutline } from "./outline.ts";
import { planReading } from "./plan-inputs.ts";
import type { JobFileSpec } from "./program.ts";

export interface LoadedJob {
  /** What to call it in messages. */
  name: string;
  outlines: StepOutline[];
  /** Its module and its data, for workers on this machine and for the tasks. */
  localFiles: ProgramFiles;
  taskFiles: ProgramFiles;
}

export function specOf(name: string, step: number, { params = {} }: JobOptions): JobFileSpec {
  return { name, step, params };
}

/** The group of the inputs that were given under this name. */
export function groupNamed(name: string | undefined, { namedPaths = {} }: JobOptions): number {
  return name === undefined ? 0 : Object.keys(namedPaths).indexOf(name);
}

function cutOf({ hasRanges, keepsState }: StepOutline, reducers: number): Step["cut"] {
  if (hasRanges && reducers > 1) return keepsState ? "into-whole-parts" : "into-parts";
  return keepsState ? "never" : "anywhere";
}

function planStep(job: LoadedJob, index: number, options: JobOptions, planning: Planning): Step {
  const outline = job.outlines[index];
  const { loop, columns } = outline;
  const isLast = index === job.outlines.length - 1;
  const reducers = (isLast ? planning.reducers : undefined) ?? outline.reducers ?? 1;
  const spec = specOf(job.name, index, options);
  const question = (name: string) => ({ name, options: spec, files: job.localFiles });
  return {
    program: { name: "job-file", options: spec, files: job.taskFiles },
    formats: FROM_STEP_BEFORE,
    reducers,
    cut: cutOf(outline, reducers),
    columns: isLast ? columns : undefined,
    emitsPerTask: outline.emitsPerTask,
    slowRecords: outline.emitsPerTask ? undefined : { sharingTest: question("job-file-sharing") },
    loop: loop && { ...loop, until: loop.until ? question("job-file-until") : undefined },
  };
}

async function withInputs(step: Step, job: LoadedJob, options: JobOptions, planning: Planning): Promise<Step> {
  const groups: NonNullable<Step["groups"]> = [];
  for (const input of job.outlines[0].inputs) {
    const group = groupNamed(input.name, options);
    const files = input.name === undefined ? planning.inputs : sliceOfGroup(planning.inputs, group);
    const { choosing, ...reading } = await planReading(input, files, options, planning, step.reducers === 0);
    const spec: JobFileSpec = { ...specOf(job.name, 0, options), input: input.name, choosing };
    if (input.name === undefined) return { ...step, ...reading, program: { ...step.program, options: spec } };
    groups.push({ group, options: spec, ...reading });
  }
  return { ...step, formats: groups[0].formats, groups };
}

export async function planSteps(job: LoadedJob, options: JobOptions, planning: Planning): Promise<Step[]> {
  const steps = job.outlines.map((_, index) => planStep(job, index, options, planning));
  steps[0] = await withInputs(steps[0], job, options, planning);
  const { loop, reducers, columns } = steps.at(-1)!;
  if (!loop?.until) return steps;
  const program = { name: "job-file-closing", options: {} };
  return [...steps, { program, formats: FROM_STEP_BEFORE, reducers, columns, cut: "anywhere", closesLoop: true }];
}
