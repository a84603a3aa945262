// What the plan needs to know of a job's steps. Only workers load the job, so they describe it as plain data.
import { type Parsed, parseOptions, pickOptions } from "../../core/options.ts";
import type { Loop } from "../../core/schedule.ts";
import { JOB_FORMAT_OPTIONS } from "../../job/formats.ts";
import { type JobStep, mappersOf } from "../../job/steps.ts";

export interface InputOutline {
  /** Left out, unless the job has named inputs. */
  name?: string;
  reading: Parsed<typeof JOB_FORMAT_OPTIONS>;
  fields: string[];
}

export interface StepOutline {
  inputs: InputOutline[];
  reducers: number | undefined;
  hasRanges: boolean;
  columns: string[] | undefined;
  /** The job would notice if a part were reduced in pieces. */
  keepsState: boolean;
  /** Its `cleanup` may emit, so the result would change with the number of map tasks. */
  emitsPerTask: boolean;
  loop: Loop<boolean> | undefined;
}

export function outlineOf({ job, loop }: JobStep): StepOutline {
  return {
    inputs: [...mappersOf(job)].map(([name, mapper]) => ({
      name,
      reading: parseOptions(JOB_FORMAT_OPTIONS, pickOptions(JOB_FORMAT_OPTIONS, mapper), "a job"),
      fields: Object.keys(mapper.fields ?? {}),
    })),
    reducers: job.reducers,
    hasRanges: job.partition === "range",
    columns: job.columns && [...job.columns],
    keepsState: !job.stateless && (typeof job.reduce === "function" || job.cleanup !== undefined),
    emitsPerTask: !job.stateless && (job.cleanup?.length ?? 0) > 0,
    loop: loop && { ...loop, until: loop.until !== undefined },
  };
}
