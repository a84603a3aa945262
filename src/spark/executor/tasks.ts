// The work of one Spark task, done with the same tasks and kernels as on one machine.
import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { fromFailure, toFailure, UsageError } from "../../core/errors.ts";
import { readFully, withFile } from "../../core/files.ts";
import { Heartbeat } from "../../core/heartbeat.ts";
import { KIB } from "../../core/units.ts";
import { mergeToFit } from "../../engine/coordinator/merge-phase.ts";
import { createClaim } from "../../engine/task/claim.ts";
import type { Failed, ResultOf, StepResult, Task } from "../../engine/task/task.ts";
import { resetMemory } from "../../kernels/memory.ts";
import { MergedPairs } from "../../shuffle/merge.ts";
import { RunWriter } from "../../shuffle/run-writer.ts";
import type { Run } from "../../shuffle/run.ts";
import runInWorker from "../../worker/main.ts";
import { HadoopFiles } from "../hadoop-files.ts";
import { storeSections } from "../join.ts";
import type { Request } from "../message.ts";
import { onExecutor, withShippingAdvice } from "../shipment.ts";
import type { CutWork, MapInput, MapWork, ReduceWork, Report, Results, Stored, StoredFragment } from "../work.ts";
import { receiveRuns, sendRun } from "./blocks.ts";
import { callJvm } from "./channel.ts";
import type { Order } from "./order.ts";
import { checkUnchanged, readFromHadoop } from "./sources.ts";

const MAX_PRINTED_BYTES = 64 * KIB;

class SparkTask {
  readonly #order: Order;
  readonly #heartbeat: Heartbeat;
  readonly #startMs = performance.now();
  #pathCount = 0;

  readonly call = (request: Request, body?: Uint8Array) => callJvm(this.#heartbeat, request, body);
  readonly #files = new HadoopFiles(this.call);
  /** The next record of the task's input; empty after the last. */
  readonly #take = () => this.call({ op: "take" }).body;
  readonly #give = (record: Buffer) => void this.call({ op: "give" }, record);
  readonly #newPath = () => join(this.#order.scratch, `${this.#pathCount++}-`);

  constructor(order: Order) {
    this.#order = order;
    this.#heartbeat = new Heartbeat(order.heartbeat);
  }

  async run(): Promise<void> {
    const { work, workFolder } = this.#order;
    if (work.kind === "map") await this.#map(work);
    else if (work.kind === "cut") await this.#cut(work);
    else if (work.kind === "reduce") await this.#reduce(work);
    else this.#report(await storeSections(this.#files, deserialize(this.#take()), workFolder));
  }

  #report(result: unknown): void {
    const { attempt, printed: path } = this.#order;
    const start = Buffer.alloc(MAX_PRINTED_BYTES);
    const length = withFile(path, "r", (fd) => readFully(fd, start, 0));
    const printed = start.toString("utf8", 0, length) + (length === start.length ? "\n[more was printed]\n" : "");
    const elapsedMs = performance.now() - this.#startMs;
    const { doneBytes } = this.#heartbeat;
    this.#give(serialize({ result, attempt, elapsedMs, doneBytes, printed } satisfies Report<unknown>));
  }

  async #attempt<T extends Task>(task: T): Promise<ResultOf<T> | Failed> {
    const { attempt: number, heartbeat } = this.#order;
    const attempt = { task, number, pathPrefix: this.#newPath(), heartbeat };
    const result = (await runInWorker({ attempt })) as ResultOf<T> | Failed;
    return "failure" in result ? { ...result, failure: withShippingAdvice(result.failure) } : result;
  }

  async #stored<Result extends StepResult>({ fragments, ...result }: Result): Promise<Stored<Result>> {
    const stored = new Map<string, StoredFragment>();
    for (const [name, { path, columns }] of fragments) {
      if (path) stored.set(name, { ...(await this.#files.upload(path, this.#order.workFolder)), columns });
    }
    return { ...result, stored };
  }

  /** What no second attempt would mend. */
  async #refusal(check: () => Promise<void>): Promise<Failed | void> {
    return check().catch((error) => ({ failure: toFailure(error) }));
  }

  async #checkWorkFolder(): Promise<void> {
    const { workFolder } = this.#order;
    if (await this.#files.find(workFolder)) return;
    throw new UsageError(
      `the executor on ${hostname()} can't see ${workFolder}\n` +
        "Name an --output that all executors share, such as under hdfs://. To print the result, name such a folder " +
        "with --spark-conf spark.mapfold.workDir=FOLDER.",
    );
  }

  async #map({ task }: MapWork): Promise<void> {
    const own: MapInput = deserialize(this.#take());
    const inputs = own.splits.map(({ input }) => input);
    const checkInputs = () => this.#refusal(() => checkUnchanged(this.#files, inputs));
    readFromHadoop(this.#files, inputs);
    const refusal = (await this.#refusal(() => this.#checkWorkFolder())) ?? (await checkInputs());
    if (refusal) return this.#report(refusal);

    const claim = createClaim(own.splits.length);
    const outcome = await this.#attempt({ ...task, ...own, step: onExecutor(task.step), claim });
    const result = (await checkInputs()) ?? outcome;
    if ("failure" in result) return this.#report(result);
    const storedRejects = result.rejectsPath && (await this.#files.upload(result.rejectsPath, this.#order.workFolder));
    this.#report({ ...(await this.#stored(result)), storedRejects });
    result.runs.forEach((run, place) => sendRun(this.#give, run, place));
  }

  /** The runs that are this task's input, merged until they can be read all at once. */
  #receive(): Promise<Run[]> {
    const { budget, scratch } = this.#order;
    let turn: Promise<Run> | undefined;
    const merge = async (runs: Run[]) => {
      const result = await this.#attempt({ kind: "merge", runs });
      if ("failure" in result) throw fromFailure(result.failure);
      return result.run;
    };
    return mergeToFit(
      receiveRuns(this.#take, scratch),
      budget,
      (runs) => (turn = Promise.resolve(turn).then(() => merge(runs))),
    );
  }

  async #cut({ ranges, places }: CutWork): Promise<void> {
    const place = places[this.#order.index];
    if (place === undefined) return;
    // Spark runs a map task again when its executor is lost, and that attempt may have failed.
    const { result }: Report<Results["map"]> = deserialize(this.#take());
    if ("failure" in result) throw fromFailure(result.failure);
    const runs = await this.#receive();
    for (const [receiver, { range }] of ranges.entries()) {
      resetMemory();
      const writer = new RunWriter(1, this.#newPath);
      const pairs = new MergedPairs(runs, this.#heartbeat).open(range);
      // Nobody cuts this run again, and one that is taken for endless has no samples.
      writer.write(Infinity, () => pairs);
      if (writer.partitionBytes[0] > 0) sendRun(this.#give, writer.runs[0], place, receiver);
      else rmSync(writer.runs[0].path);
    }
  }

  async #reduce({ task, parts }: ReduceWork): Promise<void> {
    const runs = await this.#receive();
    const step = onExecutor(task.step);
    const part = parts[this.#order.index];
    const result = await this.#attempt({ kind: "reduce", ...task, step, runs, range: { partition: 0 }, part });
    this.#report("failure" in result ? result : await this.#stored(result));
  }
}

export async function carryOut(order: Order): Promise<void> {
  const task = new SparkTask(order);
  await task.run().catch((error) => task.call({ op: "fail", message: toFailure(error).message }));
  task.call({ op: "end" });
}
