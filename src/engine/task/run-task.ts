import { Heartbeat } from "../../core/heartbeat.ts";
import { totalBytes } from "../../core/sum.ts";
import { resetMemory } from "../../kernels/memory.ts";
import { MergedPairs } from "../../shuffle/merge.ts";
import { RunWriter } from "../../shuffle/run-writer.ts";
import { runMapTask } from "./map-task.ts";
import type { LoadProgram, Program } from "./program.ts";
import { TaskContext } from "./task-context.ts";
import {
  type Attempt,
  type Failed,
  failedBy,
  type MergeTask,
  type ReduceTask,
  type ResultOf,
  type Results,
  type StepResult,
  type Task,
} from "./task.ts";

function runMergeTask({ runs }: MergeTask, attempt: Attempt): Results["merge"] {
  const writer = new RunWriter(runs[0].partitions, () => attempt.pathPrefix);
  const pairs = new MergedPairs(runs, new Heartbeat(attempt.heartbeat));
  writer.write(totalBytes(runs), (partition) => pairs.open({ partition }));
  return { run: writer.runs[0] };
}

async function runReduceTask(task: ReduceTask, attempt: Attempt, program: Program): Promise<StepResult> {
  const context = new TaskContext(task, attempt);
  try {
    await program.reduce!(new MergedPairs(task.runs, context.heartbeat).open(task.range), context);
  } finally {
    context.close();
  }
  return context.finish();
}

/** Runs one attempt in this thread, which must run no other meanwhile. It never throws. */
export async function runAttempt(attempt: Attempt, loadProgram: LoadProgram): Promise<ResultOf<Task> | Failed> {
  const { task } = attempt;
  try {
    resetMemory();
    if (task.kind === "merge") return runMergeTask(task, attempt);
    if (task.kind === "encode") {
      const { encodeRows } = await import("../../output/parquet/encode-rows.ts");
      return encodeRows(task.rows, attempt.pathPrefix, new Heartbeat(attempt.heartbeat));
    }
    if (task.kind === "describe") return { description: (await loadProgram(task.program)).description };
    const program = await loadProgram(task.step.program);
    resetMemory();
    return await (task.kind === "map" ? runMapTask(task, attempt, program) : runReduceTask(task, attempt, program));
  } catch (error) {
    return failedBy(error);
  }
}
