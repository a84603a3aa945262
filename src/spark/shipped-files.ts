// The files that a step names, and where they are on an executor.
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../core/paths.ts";
import type { Step } from "../engine/task/step.ts";
import type { JobFileSpec } from "../programs/job-file/program.ts";
import type { RefineSpec } from "../query/spec.ts";

/** Paths in the shipment. */
export const SHIPPED_JOB = "job.mjs";

/** A table's format is told by its name. */
export function shippedLookup(file: string): string {
  return join("lookup", basename(file));
}

export function jobOf({ program }: Step): JobFileSpec | undefined {
  return program.name === "job-file" ? (program.options as JobFileSpec) : undefined;
}

export function lookupOf({ program }: Step): RefineSpec["lookup"] {
  return (program.options as { refine?: RefineSpec }).refine?.lookup;
}

export function onExecutor(planned: Step): Step {
  const shipment = dirname(dirname(builtFile("worker.cjs")));
  const step = structuredClone(planned);
  const [job, lookup] = [jobOf(step), lookupOf(step)];
  if (job) job.url = pathToFileURL(join(shipment, SHIPPED_JOB)).href;
  if (lookup) lookup.file = join(shipment, shippedLookup(lookup.file));
  return step;
}
