// How every job runs on this machine: check, plan, run the steps, commit, clean up.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { explained, OutputError, UsageError } from "../core/errors.ts";
import type { Stats } from "../core/stats.ts";
import { counted } from "../core/wording.ts";
import { identityOf, type Input } from "../input/input.ts";
import { listInputs } from "../input/list.ts";
import { ReaderClosed, streamOutlet } from "../output/outlet.ts";
import { OutputFolder } from "../output/output-folder.ts";
import { makeOwnedFolder, removeFolder } from "../output/owned-folder.ts";
import { checkSideFile } from "../output/side-file.ts";
import type { PlannedJob, Step } from "../task/step.ts";
import { divideMemory } from "./budget.ts";
import type { JobRun } from "./job-run.ts";
import type { Destination } from "./part-writer.ts";
import { Pool } from "./pool.ts";
import { runSteps } from "./run-steps.ts";
import { type EngineOptions, resolveSettings, type Settings } from "./settings.ts";
import { workersFor } from "./split-planner.ts";
import { Streams } from "./streams.ts";
import { Tracker } from "./tracker.ts";

/** Tells whether a path leads to anything that the job reads, by whatever name. */
export function inputTest(inputIdentities: string[], job: PlannedJob): (path: string) => boolean {
  const identityAt = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && identityOf(stats);
  };
  const others = [...(job.sources ?? []), ...(inputIdentities.includes("-") ? ["/dev/stdin"] : [])];
  const identities = new Set([...inputIdentities, ...others.flatMap((path) => identityAt(path) ?? [])]);
  return (path) => identities.has(identityAt(path)!);
}

export function checkSideFiles({ stats, rejects, report, output }: Settings, isInput: (path: string) => boolean): void {
  const taken = new Set<string>();
  for (const [option, path] of [
    ["--stats", stats],
    ["--rejects", rejects],
    ["--report", report],
  ] as const) {
    if (path === undefined) continue;
    if (output !== undefined && (resolve(path) + sep).startsWith(resolve(output) + sep)) {
      throw new UsageError(`${option} can't be in the output folder, which holds only the result`);
    }
    if (dirname(path) !== "/dev" && taken.has(resolve(path)))
      throw new UsageError(`${option} names the same file as another option`);
    taken.add(resolve(path));
    checkSideFile(option, path, isInput);
  }
}

export function makeScratch(tmpDir: string): string {
  const make = () => {
    mkdirSync(tmpDir, { recursive: true });
    return makeOwnedFolder(resolve(tmpDir));
  };
  return explained(OutputError, `can't make a scratch folder in ${tmpDir}`, make, "\nName another with --tmp-dir.");
}

export function startRejects({ rejects }: Settings): void {
  if (rejects) explained(OutputError, `can't write ${rejects}`, () => writeFileSync(rejects, ""));
}

type Planner = Pick<JobRun, "settings" | "scratch" | "pool"> & { streams: Pick<Streams, "head"> };

export function plan(job: PlannedJob, { settings, scratch, streams, pool }: Planner, inputs: Input[]): Promise<Step[]> {
  return job.plan({
    reducers: settings.reducers,
    outputFormat: settings.outputFormat,
    encoding: settings.encoding,
    scratch,
    firstName: inputs[0]?.name ?? "",
    head: () => streams.head(inputs),
    describe: async (program) => (await pool.run({ kind: "describe", program })).description,
  });
}

function destinationOf(settings: Settings, folder: OutputFolder | undefined, signal: AbortSignal): Destination {
  const { output, stdout, handover, outputFormat, header, compress } = settings;
  const place = folder ? { path: folder.draft, name: output!, durable: true } : streamOutlet(stdout!, signal);
  return { place, format: handover ? "handover" : outputFormat, header, compress };
}

/** Exit 0 means that every record was used or reported as left out. These are the reports. */
export function addNotices({ counters, notices }: Stats, { rejects }: Settings): void {
  const { badRecords, unmatchedRecords, lookupMisses } = counters;
  if (badRecords > 0)
    notices.push(`left out ${counted(badRecords, "bad record")}${rejects ? `, listed in ${rejects}` : ""}`);
  if (unmatchedRecords > 0) notices.push(`left out ${counted(unmatchedRecords, "record")} that --regex did not match`);
  if (lookupMisses > 0) notices.push(`--lookup had no row for ${counted(lookupMisses, "record")}`);
}

export async function execute(job: PlannedJob, options: EngineOptions): Promise<Stats> {
  const settings = resolveSettings(options, job.defaultOutputFormat);
  const budget = divideMemory(settings.memoryBytes, settings.workers, job.planningBytes);
  const tracker = new Tracker(job.name, settings, budget.workers);
  if (settings.encoding !== undefined) await (await import("../input/decode.ts")).checkEncoding(settings.encoding);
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
    folder?.commit();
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
  addNotices(tracker.stats, settings);
  return tracker.finish();
}
