import type { TaskContext } from "../../engine/task/task-context.ts";
import type { Context, Emit } from "../../job/types.ts";
import { pairWriter } from "../../output/pair-writer.ts";
import { type ContextHost, createContext } from "./job-context.ts";

/** The job's code during one task: its `context`, and the guard on each `emit` that it is given. */
export class JobScope {
  readonly context: Context;
  readonly #task: TaskContext;
  #isOver = false;
  #failure: { error: unknown } | undefined;

  constructor(task: TaskContext, params: Record<string, string>, record?: ContextHost["record"]) {
    this.#task = task;
    this.context = createContext({
      phase: task.task.kind,
      params,
      partition: task.task.kind === "reduce" ? task.task.part : 0,
      record,
      count: (name, amount) => task.count(name, amount),
      openOutput: (name) => this.emitToOutput(name),
    });
  }

  emitToOutput(name?: string): Emit {
    const write = pairWriter(this.#task.output(name));
    return this.guarded({
      emit: (key, value) => {
        this.#task.heartbeat.beat();
        write(key, value);
      },
    });
  }

  /** A failed emit has lost a pair, so the task fails even if the job's code catches the error. */
  guarded(target: { emit(key: unknown, value: unknown): void }): Emit {
    return (key, value) => {
      if (this.#isOver) throw new TypeError("emit was called after its task had ended; is an await missing?");
      try {
        if (this.#failure) throw this.#failure.error;
        target.emit(key, value);
      } catch (error) {
        this.#failure ??= { error };
        throw error;
      }
    };
  }

  end(): void {
    this.#isOver = true;
    if (this.#failure) throw this.#failure.error;
  }
}
