// The map phase of a job's first step, with --cache. No other job loads this, or anything of the cache.
import { GIB } from "../../core/units.ts";
import type { Inputs } from "../../input/input.ts";
import { openCache } from "../cache/open.ts";
import type { JobContents, Step } from "../task/step.ts";
import { CachePlanner } from "./cache-planner.ts";
import { runMapPhase } from "./map-phase.ts";
import type { PartWriter } from "./part-writer.ts";
import type { RunningJob } from "./running-job.ts";
import { recordLimits } from "./settings.ts";
import type { Shuffle } from "./shuffle.ts";

const DEFAULT_CACHE_BYTES = 10 * GIB;

/** The cache cuts the input in its own way, which must not show in the result. */
async function whyCutsMatter({ pool }: RunningJob, step: Step): Promise<string | undefined> {
  const advice = "; add stateless: true to the job if its result is the same however the input is cut";
  if (step.emitsPerTask) return `the job's cleanup may emit for each task${advice}`;
  if (!step.slowRecords || (await pool.describe(step.slowRecords.sharingTest))) return undefined;
  return `the job's map seems to keep state from one record to the next${advice}`;
}

export async function runCachedMap(
  job: RunningJob,
  step: Step,
  inputs: Inputs,
  parts: PartWriter,
  contents: JobContents | undefined,
): Promise<Shuffle> {
  const { settings, tracker, scratch, signal } = job;
  const { notices } = tracker.stats;
  const cache =
    (await whyCutsMatter(job, step)) ??
    (await openCache({
      name: settings.cache!,
      mostBytes: settings.cacheSize ?? DEFAULT_CACHE_BYTES,
      step,
      contents,
      limits: recordLimits(step, settings),
      startedMs: Date.now() - tracker.nowMs,
      scratch,
      signal,
      notices,
    }));
  if (typeof cache === "string") {
    const notice = `the cache was not used: ${cache}`;
    // Each named input has a map phase of its own.
    if (!notices.includes(notice)) notices.push(notice);
    return runMapPhase(job, step, inputs, parts);
  }
  try {
    const hits = await cache.find(inputs);
    return await runMapPhase(
      job,
      step,
      inputs,
      parts,
      (spools) => new CachePlanner(job, step, inputs, spools, cache, hits),
    );
  } finally {
    await cache.close();
  }
}
