// How a job says what its records look like: with the options of every command, and one further format.
import { choice, type Given } from "../core/options.ts";
import { FORMAT_OPTIONS } from "../formats/options.ts";
import { FORMAT_NAMES } from "../formats/registry.ts";

const JOB_FORMAT_NAMES = [...FORMAT_NAMES, "file" as const];

export const JOB_FORMAT_OPTIONS = {
  ...FORMAT_OPTIONS,
  format: { ...FORMAT_OPTIONS.format, ...choice(`The input format: ${JOB_FORMAT_NAMES.join(", ")}`, JOB_FORMAT_NAMES) },
};

export type JobFormatName = (typeof JOB_FORMAT_NAMES)[number];
export type JobFormatOptions = Given<typeof JOB_FORMAT_OPTIONS>;
