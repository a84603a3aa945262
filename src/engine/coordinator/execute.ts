// How every job runs on this machine: check, plan, run the steps, commit, clean up.
import type { Stats } from "../../core/stats.ts";
import { listInputs } from "../../input/list.ts";
import { OutputFolder } from "../../output/output-folder.ts";
import { makeScratch, removeFolder } from "../../output/owned-folder.ts";
import { ReaderClosed, streamSink } from "../../output/sink.ts";
import type { PlannedJob } from "../task/step.ts";
import { divideMemory } from "./budget.ts";
import type { Destination } from "./part-writer.ts";
import { plan } from "./plan.ts";
import { Pool } from "./pool.ts";
import { runSteps } from "./run-steps.ts";
import { type EngineOptions, resolveSettings, type Settings } from "./settings.ts";
import { checkSideFiles, inputTest, startRejects } from "./side-files.ts";
import { workersFor } from "./split-planner.ts";
import { Streams } from "./streams.ts";
import { Tracker } from "./tracker.ts";

function destinationOf(settings: Settings, folder: OutputFolder | undefined, signal: AbortSignal): Destination {
  const { output, stdout, handover, outputFormat, header, compress } = settings;
  const place = folder ? { path: folder.draft, name: output!, durable: true } : streamSink(stdout!, signal);
  return { place, format: handover ? "handover" : outputFormat, header, compress };
}

export async function execute(job: PlannedJob, options: EngineOptions): Promise<Stats> {
  const settings = resolveSettings(options, job.defaultOutputFormat);
  const budget = divideMemory(settings.memoryBytes, settings.workers, job.planningBytes);
  const tracker = new Tracker(job.name, settings, budget.workers);
  if (settings.encoding !== undefined) await (await import("../../input/decode.ts")).checkEncoding(settings.encoding);
  const inputs = await listInputs(settings.input, settings.encoding);
  const isInput = inputTest(
    inputs.map(({ identity }) => identity),
    job,
  );
  tracker.stats.inputs = inputs.map(({ name, bytes, access }) => ({ name, bytes, splittable: access === "file" }));
  checkSideFiles(settings, isInput);
  settings.signal?.throwIfAborted();

  const stop = new AbortController();
  const { signal } = stop;
  const forwardAbort = () => stop.abort(settings.signal!.reason);
  settings.signal?.addEventListener("abort", forwardAbort);
  let folder: OutputFolder | undefined;
  let scratch: string | undefined;
  let pool: Pool | undefined;
  try {
    if (settings.output !== undefined) folder = new OutputFolder(settings.output, Boolean(settings.overwrite), isInput);
    scratch = makeScratch(settings.tmpDir);
    pool = new Pool(budget, settings, tracker, scratch, stop);
    pool.warm(workersFor(inputs, pool.size));
    const run = { settings, budget, pool, tracker, streams: new Streams(signal), scratch, signal };
    const steps = await plan(job, run, inputs);
    startRejects(settings);
    await runSteps(run, steps, inputs, destinationOf(settings, folder, signal));
    signal.throwIfAborted();
    folder?.commit(settings.marksSuccess);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ReaderClosed)) throw error;
  } finally {
    settings.signal?.removeEventListener("abort", forwardAbort);
    stop.abort();
    // Threads that still ran could write into the folders while they are being removed.
    await pool?.close();
    folder?.dispose();
    if (scratch) removeFolder(scratch);
  }
  return tracker.finish();
}
