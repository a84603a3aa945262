import type { Stats } from "../core/stats.ts";
// Runs a job on Spark: check, plan, run the steps, commit, clean up. This process only directs.
import { divideMemory } from "../engine/coordinator/budget.ts";
import { plan } from "../engine/coordinator/plan.ts";
import { Pool } from "../engine/coordinator/pool.ts";
import { type EngineOptions, resolveSettings, type Settings } from "../engine/coordinator/settings.ts";
import { checkSideFiles, inputTest, startRejects } from "../engine/coordinator/side-files.ts";
import { firstText } from "../engine/coordinator/streams.ts";
import { Tracker } from "../engine/coordinator/tracker.ts";
import type { PlannedJob, Step } from "../engine/task/step.ts";
import { checkEncoding } from "../input/decode.ts";
import type { Input } from "../input/input.ts";
import { makeScratch, removeFolder } from "../output/owned-folder.ts";
import { ReaderClosed, streamSink } from "../output/sink.ts";
import type { ClusterJob } from "./cluster-job.ts";
import { Driver } from "./driver.ts";
import { HadoopFiles } from "./hadoop-files.ts";
import { headOf, identityOfStatus, listHadoopInputs, localPathOf } from "./inputs.ts";
import { writeSections } from "./join.ts";
import { OutputFiles } from "./output-files.ts";
import { HadoopOutput, makeWorkFolder } from "./output.ts";
import { runSteps } from "./run-steps.ts";
import { gatherShipment } from "./shipment.ts";
import { planSubmission, type Submission } from "./submit.ts";

/** The job is loaded and checked here, so that a wrong one takes no executor's time. */
async function planHere(job: PlannedJob, run: ClusterJob, inputs: Input[], stop: AbortController): Promise<Step[]> {
  const { settings, tracker, scratch, files, site } = run;
  const pool = new Pool(site.budget, { ...settings, ownsProcess: false }, tracker, scratch, stop);
  const streams = { head: () => firstText(inputs, (input) => headOf(files, input)) };
  return plan(job, { settings, scratch, streams, pool }, inputs).finally(() => pool.close());
}

/** Without an output folder, the work goes where it can be reached from all executors, as far as one can tell. */
function workParent({ conf, isLocal }: Submission, scratch: string): string {
  return conf["spark.mapfold.workDir"] ?? (isLocal ? `file:${scratch}` : ".");
}

/** The parts go to a stream as one, under one header. */
async function print(files: HadoopFiles, result: OutputFiles, { stdout }: Settings, signal: AbortSignal) {
  const sections = [...result.sections.values()].flat();
  const whole = { ...sections[0], fragments: sections.flatMap(({ fragments }) => fragments) };
  await writeSections(files, [whole], streamSink(stdout!, signal).write);
}

export async function executeOnSpark(job: PlannedJob, options: EngineOptions): Promise<Stats> {
  const settings = resolveSettings(options, job.defaultOutputFormat);
  const { handover, outputFormat, header, compress, encoding, taskTimeoutMs } = settings;
  const submission = planSubmission(job.name, options, settings);
  const budget = divideMemory(settings.memoryBytes, 1);
  const tracker = new Tracker(job.name, settings, 1);
  if (encoding !== undefined) await checkEncoding(encoding);
  settings.signal?.throwIfAborted();

  const stop = new AbortController();
  const signal = settings.signal ? AbortSignal.any([settings.signal, stop.signal]) : stop.signal;
  signal.addEventListener("abort", () => stop.abort(signal.reason));
  const scratch = makeScratch(settings.tmpDir);
  const driver = new Driver(submission, scratch, signal, settings.logger);
  const files = new HadoopFiles(driver.call);
  let workFolder: string | undefined;
  try {
    const [inputs, identities] = await listHadoopInputs(files, settings.input, encoding);
    tracker.stats.inputs = inputs.map(({ name, bytes, access }) => ({ name, bytes, splittable: access !== "stream" }));
    checkSideFiles(settings, inputTest([...identities], job));
    const output = settings.output && new HadoopOutput(files, settings.output, Boolean(settings.overwrite));
    const parent = output && (await output.check((file) => identities.has(identityOfStatus(file))));
    workFolder = await makeWorkFolder(driver, files, parent || workParent(submission, scratch));

    const site = { workFolder, budget, taskTimeoutMs };
    const run = { settings, tracker, driver, files, site, scratch };
    const steps = await planHere(job, run, inputs, stop);
    await driver.call({ op: "ship", folder: await gatherShipment(job, steps, scratch) });
    startRejects(settings);
    const result = new OutputFiles({ format: handover ? "handover" : outputFormat, header, compress });
    await runSteps(run, steps, inputs, result);

    tracker.beginPhase("commit");
    if (output) {
      await result.assemble(run, `${workFolder}/result`);
      await output.commit(driver, `${workFolder}/result`);
    } else await print(files, result, settings, signal);
    await files.remove(workFolder);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ReaderClosed)) throw error;
  } finally {
    stop.abort();
    await driver.close();
    // The driver has done this already, unless it was killed.
    const leftover = workFolder && localPathOf(workFolder);
    if (leftover) removeFolder(leftover);
    removeFolder(scratch);
  }
  return tracker.finish();
}
