// How every job runs, on any back end: check, plan, run the steps, commit, clean up.
import { WrongGuess } from "../../core/errors.ts";
import { firstOf } from "../../core/paged-list.ts";
import type { Stats } from "../../core/stats.ts";
import { plannedFormats } from "../../formats/regex-plans.ts";
import { type Listing, mayHaveText } from "../../input/input.ts";
import { formByEnding } from "../../output/file-endings.ts";
import { ReaderClosed } from "../../output/sink.ts";
import type { PlannedJob } from "../task/step.ts";
import type { Backend, BackendClass, JobSetup } from "./backend.ts";
import { runSteps } from "./run-steps.ts";
import { type EngineOptions, resolveSettings } from "./settings.ts";
import { checkSideFiles, inputTest, startRejects } from "./side-files.ts";
import { isSplittable } from "./splits.ts";
import { Tracker } from "./tracker.ts";

const MAX_LISTED_INPUTS = 10_000;

function noteInputs({ inputs, notices }: Listing, stats: Stats): void {
  stats.notices.push(...notices);
  stats.inputCount = inputs.length;
  stats.inputs = firstOf(inputs, MAX_LISTED_INPUTS).map((input) => ({
    name: input.name,
    bytes: input.bytes,
    splittable: isSplittable(input),
  }));
}

async function runToCommit(backend: Backend, { job, settings, tracker, stop }: JobSetup, mayGuess: boolean) {
  const { signal } = stop;
  let listing = await backend.listInputs(job.inputGroups ?? [settings.input]);
  if (!job.load) listing = await backend.unpackInputs([]);
  const isInput = inputTest(listing.identities, job);
  checkSideFiles(settings, isInput);
  const { output } = settings;
  if (output !== undefined && formByEnding(output))
    tracker.stats.notices.push(`${output} is a folder of parts; for one file, use --to ${output}`);
  signal.throwIfAborted();

  const tools = await backend.open(isInput);
  listing.identities.clear();
  if (job.load) listing = await backend.unpackInputs(await job.load(tools));
  noteInputs(listing, tracker.stats);
  const { inputs } = listing;
  const { reducers, outputFormat, encoding } = settings;
  // An empty file, such as the _SUCCESS that a glob finds first, says nothing about the format.
  const first = inputs.find(mayHaveText) ?? inputs.at(0);
  const planned = await job.plan({
    ...tools,
    inputs,
    signal,
    reducers,
    outputFormat,
    isToFile: settings.to !== undefined,
    mayGuess,
    encoding,
    firstName: first?.name ?? "",
  });
  for (const step of planned) step.formats = await plannedFormats(step.formats, step.regexes);
  const steps = (await backend.ship?.(planned)) ?? planned;
  startRejects(settings);
  await runSteps(backend, tracker, steps, inputs, tools.describe);
  signal.throwIfAborted();
  await backend.commit();
}

async function runOnce(setup: JobSetup, ChosenBackend: BackendClass, mayGuess: boolean): Promise<Stats> {
  const { settings, tracker, stop } = setup;
  const backend = new ChosenBackend(setup);
  if (settings.encoding !== undefined) await (await import("../../input/decode.ts")).checkEncoding(settings.encoding);

  settings.signal?.throwIfAborted();
  const forwardAbort = () => stop.abort(settings.signal!.reason);
  settings.signal?.addEventListener("abort", forwardAbort);
  try {
    await runToCommit(backend, setup, mayGuess);
  } catch (error) {
    stop.signal.throwIfAborted();
    if (!(error instanceof ReaderClosed)) throw error;
  } finally {
    settings.signal?.removeEventListener("abort", forwardAbort);
    stop.abort();
    await backend.close();
  }
  return tracker.finish();
}

export async function execute(job: PlannedJob, options: EngineOptions, ChosenBackend: BackendClass): Promise<Stats> {
  const settings = resolveSettings(options, job);
  const startMs = performance.now();
  const run = (mayGuess: boolean) => {
    const tracker = new Tracker(job.name, settings, startMs);
    return runOnce({ job, options, settings, tracker, stop: new AbortController() }, ChosenBackend, mayGuess);
  };
  try {
    // Rejects may go to a pipe, which can't take them back.
    return await run(settings.rejects === undefined);
  } catch (error) {
    if (!(error instanceof WrongGuess)) throw error;
    settings.logger?.info({ cause: error.message }, "beginning again");
    return run(false);
  }
}
