// The back end for a Spark cluster. Executors read the input and write the result, and this process only directs.
import { join } from "node:path";
import { removeFolder } from "../core/platform/file-system.ts";
import type { Backend, JobSetup, PlanningTools, StartedStep } from "../engine/coordinator/backend.ts";
import { divideMemory, workersHolding } from "../engine/coordinator/budget.ts";
import { Pool } from "../engine/coordinator/pool.ts";
import { outputFormOf } from "../engine/coordinator/settings.ts";
import { firstText } from "../engine/coordinator/streams.ts";
import type { Step } from "../engine/task/step.ts";
import type { Listing } from "../input/input.ts";
import { OPENING_BYTES, textOfOpening } from "../input/opening.ts";
import { TO_NEXT_STEP } from "../output/formats.ts";
import { makeScratch } from "../output/owned-folder.ts";
import { type Sink, streamSink } from "../output/sink.ts";
import type { ClusterJob } from "./cluster-job.ts";
import { Driver } from "./driver.ts";
import { HadoopFiles } from "./hadoop-files.ts";
import { headOf, identityOfStatus, listHadoopInputs, localPathOf, sniffInputs } from "./inputs.ts";
import { writeSections } from "./join.ts";
import { OutputFiles } from "./output-files.ts";
import { HadoopOutput, makeWorkFolder } from "./output.ts";
import { gatherShipment } from "./shipment.ts";
import { startSparkStep } from "./step.ts";
import { planSubmission, type Submission } from "./submit.ts";

/** Without an output folder, the work folder goes where all executors are most likely to reach it. */
function workParent({ conf, isLocal }: Submission, scratch: string): string {
  return conf["spark.mapfold.workDir"] ?? (isLocal ? `file:${scratch}` : ".");
}

/** The parts go to a stream as one, under one header. */
async function print(files: HadoopFiles, result: OutputFiles, sink: Sink): Promise<void> {
  const sections = [...result.sections.values()].flat();
  const whole = { ...sections[0], fragments: sections.flatMap(({ fragments }) => fragments) };
  await writeSections(files, [whole], sink.write);
}

export class SparkBackend implements Backend {
  readonly #setup: JobSetup;
  readonly #submission: Submission;
  readonly #result: OutputFiles;
  #connection: Pick<ClusterJob, "driver" | "files" | "scratch"> | undefined;
  #listing: Listing | undefined;
  #output: HadoopOutput | undefined;
  #job: ClusterJob | undefined;
  /** The plan loads and checks the job on this machine, so that a wrong one takes no executor's time. */
  #planningPool: Pool | undefined;

  constructor(setup: JobSetup) {
    const { job, options, settings } = (this.#setup = setup);
    this.#submission = planSubmission(job.name, options, settings);
    this.#result = new OutputFiles(outputFormOf(settings));
  }

  /** Starts Spark's driver, since only that can reach Hadoop's file systems. */
  async listInputs(groups: readonly string[][]) {
    const { settings, stop } = this.#setup;
    const scratch = makeScratch(settings.tmpDir);
    const driver = new Driver(this.#submission, scratch, stop.signal, settings.logger);
    const files = new HadoopFiles(driver.call);
    this.#connection = { driver, files, scratch };
    return (this.#listing = await listHadoopInputs(files, groups, settings.encoding));
  }

  async unpackInputs(rawGroups: number[]) {
    await sniffInputs(this.#connection!.files, this.#listing!.inputs, rawGroups);
    return this.#listing!;
  }

  async open(): Promise<PlanningTools> {
    const { inputs } = this.#listing!;
    const { settings, tracker, stop } = this.#setup;
    const { output, overwrite = false, memoryBytes, taskTimeoutMs } = settings;
    const { driver, files, scratch } = this.#connection!;
    if (output !== undefined) this.#output = new HadoopOutput(files, output, overwrite);
    const parent = await this.#output?.check((file) => this.#listing!.identities.has(identityOfStatus(file)));
    const workFolder = await makeWorkFolder(driver, files, parent || workParent(this.#submission, scratch));
    const budget = divideMemory(memoryBytes, 1);
    this.#job = {
      settings,
      tracker,
      driver,
      files,
      scratch,
      handedOver: new Set(),
      site: { workFolder, budget, taskTimeoutMs },
    };
    this.#planningPool = new Pool(budget, { ...settings, ownsProcess: false }, tracker, scratch, stop);
    return {
      scratch,
      isRemote: true,
      head: (how) => firstText(how?.input ? [how.input] : inputs, (input) => headOf(files, input)),
      opening: async (input) => textOfOpening(input, await files.read(input, 0, OPENING_BYTES)),
      workersHolding: (heldBytes) => workersHolding(budget, heldBytes),
      describe: this.#planningPool.describe,
    };
  }

  async ship(steps: Step[]): Promise<Step[]> {
    // A loop's condition is tested on this machine.
    if (!steps.some(({ loop }) => loop?.until)) await this.#planningPool!.close();
    const { driver, scratch } = this.#job!;
    const folder = join(scratch, "shipment");
    const shipped = gatherShipment(steps, folder);
    await driver.call({ op: "ship", folder });
    return shipped;
  }

  startStep(step: Step, _index: number, isLast: boolean): StartedStep {
    const own = isLast ? this.#result : new OutputFiles(TO_NEXT_STEP);
    return startSparkStep(this.#job!, step, own, this.#result);
  }

  async commit(): Promise<void> {
    const { settings, driver, files, site } = this.#job!;
    if (this.#output) await this.#output.commit(driver, site.workFolder, await this.#result.assemble(this.#job!));
    else await print(files, this.#result, streamSink(settings.stdout!, this.#setup.stop.signal));
    await files.remove(site.workFolder);
  }

  async close(): Promise<void> {
    if (!this.#connection) return;
    await this.#planningPool?.close();
    await this.#connection.driver.close();
    // The driver has removed the work folder already, unless it was killed.
    const leftover = this.#job && localPathOf(this.#job.site.workFolder);
    if (leftover) removeFolder(leftover);
    removeFolder(this.#connection.scratch);
  }
}
