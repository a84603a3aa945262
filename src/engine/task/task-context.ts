import { UsageError } from "../../core/errors.ts";
import { Heartbeat } from "../../core/heartbeat.ts";
import { MAX_NAMED_OUTPUTS, tooManyNamedOutputs } from "../../core/limits.ts";
import { zeroCounters } from "../../core/stats.ts";
import { KIB } from "../../core/units.ts";
import { addToCounter, type UserCounters } from "../../core/user-counters.ts";
import { OUTPUT_FORMATS } from "../../output/formats.ts";
import { FragmentWriter } from "../../output/fragment-writer.ts";
import { RowWriter } from "../../output/row-writer.ts";
import { type Attempt, type MapTask, PART, type ReduceTask, type StepResult } from "./task.ts";

const NAMED_BUFFER_BYTES = 8 * KIB;
/** The kernel memory that a task's outputs can take. */
export const OUTPUT_BYTES = MAX_NAMED_OUTPUTS * 25 * KIB + 300 * KIB;

/** What a program has while it runs a task: counters, scratch files and outputs. */
export class TaskContext<T extends MapTask | ReduceTask = MapTask | ReduceTask> {
  readonly task: T;
  readonly attempt: Attempt;
  readonly heartbeat: Heartbeat;
  readonly counters = zeroCounters();
  /** As in a StepResult. */
  extraFolder: string | undefined;
  emits: StepResult["emits"];
  soughtMembers: StepResult["soughtMembers"];
  findings: unknown;
  reducedRuns: StepResult["reducedRuns"];
  readonly #cleanups: (() => void)[] = [];
  readonly #userCounters: UserCounters = new Map();
  readonly #outputs = new Map<string, RowWriter>();
  #fileCount = 0;

  constructor(task: T, attempt: Attempt) {
    this.task = task;
    this.attempt = attempt;
    this.heartbeat = new Heartbeat(attempt.heartbeat);
  }

  readonly newPath = (): string => `${this.attempt.pathPrefix}${this.#fileCount++}`;

  /** For what must not outlive the attempt, however that ends. */
  onClose(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  close(): void {
    for (const cleanup of this.#cleanups.splice(0).reverse()) cleanup();
  }

  count(name: string, amount: number): void {
    addToCounter(this.#userCounters, name, amount);
  }

  /** The step's own output, or a named one. */
  output(name = PART): RowWriter {
    let writer = this.#outputs.get(name);
    if (!writer) this.#outputs.set(name, (writer = name === PART ? this.#openPart() : this.#openNamed(name)));
    return writer;
  }

  #openPart(): RowWriter {
    const { task } = this;
    const writer = new RowWriter(task.style, new FragmentWriter(this.newPath, task.buffer));
    if (task.step.columns) writer.nameColumns(task.step.columns);
    return writer;
  }

  #openNamed(name: string): RowWriter {
    if (!this.task.namedStyle)
      throw new UsageError(`the job writes the named output "${name}", which needs a folder\nAdd --output DIR.`);
    if (this.#outputs.size - Number(this.#outputs.has(PART)) === MAX_NAMED_OUTPUTS) throw tooManyNamedOutputs();
    return new RowWriter(this.task.namedStyle, new FragmentWriter(this.newPath), NAMED_BUFFER_BYTES);
  }

  finish(): StepResult {
    const fragments = new Map([...this.#outputs].map(([name, writer]) => [name, writer.finish()]));
    if (!OUTPUT_FORMATS[this.task.style].isIntermediate)
      this.counters.outputRecords = this.#outputs.get(PART)?.rowCount ?? 0;
    const { counters, extraFolder, emits, soughtMembers, findings, reducedRuns } = this;
    return {
      counters,
      userCounters: this.#userCounters,
      fragments,
      extraFolder,
      emits,
      soughtMembers,
      findings,
      reducedRuns,
    };
  }
}
