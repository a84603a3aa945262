import type { TaskContext } from "../../engine/task/task-context.ts";
import type { Context, Emit } from "../../job/types.ts";
import { pairWriter } from "../../output/pair-writer.ts";
import { partWriter } from "./columns.ts";
import { EmitGuard } from "./emit-guard.ts";
import { type ContextHost, createContext, type Given } from "./job-context.ts";

/** A job that leaves something running for good, such as a connection, makes a thread wait for it only once. */
let waitsForStragglers = true;

/** The job's code during one task: its `context`, and the guard on each `emit` that it is given. */
export class JobScope {
  readonly context: Context;
  readonly guard = new EmitGuard();
  readonly #task: TaskContext;

  constructor(task: TaskContext, given: Given, record?: ContextHost["record"]) {
    this.#task = task;
    this.context = createContext({
      phase: task.task.kind,
      ...given,
      countersBefore: task.task.step.countersBefore,
      partition: task.task.kind === "reduce" ? task.task.part : 0,
      record,
      count: (name, amount) => task.count(name, amount),
      openOutput: (name) => this.emitToOutput(name),
    });
  }

  emitToOutput(name?: string): Emit {
    const write = name === undefined ? partWriter(this.#task) : pairWriter(this.#task.output(name));
    return this.guard.guarded({
      emit: (key, value) => {
        this.#task.heartbeat.beat();
        write(key, value);
      },
    });
  }

  async end(): Promise<void> {
    const { guard } = this;
    if (!(await guard.end(waitsForStragglers))) waitsForStragglers = false;
    this.#task.emits = { any: guard.hasEmitted, mistake: guard.mistake };
  }
}
