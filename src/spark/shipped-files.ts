// The files that a step names, and where they are on an executor.
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtFile } from "../core/paths.ts";
import type { Step } from "../engine/task/step.ts";
import type { JobFileSpec } from "../programs/job-file/program.ts";

/** Paths in the shipment. */
export const SHIPPED_JOB = "job.mjs";

/** A table's format is told by its name. */
export function shippedLookup(file: string): string {
  return join("lookup", basename(file));
}

export function jobOf({ program }: Step): JobFileSpec | undefined {
  return program.name === "job-file" ? (program.options as JobFileSpec) : undefined;
}

export function onExecutor(planned: Step): Step {
  const shipment = dirname(dirname(builtFile("worker.cjs")));
  const step = structuredClone(planned);
  const job = jobOf(step);
  const { files } = step.program;
  if (job) job.url = pathToFileURL(join(shipment, SHIPPED_JOB)).href;
  if (files?.lookup) files.lookup = join(shipment, shippedLookup(files.lookup));
  return step;
}
