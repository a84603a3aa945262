// The entry of every worker thread.
import { toFailure } from "../src/core/errors.ts";
import { jobError } from "../src/task/job-file/job-error.ts";
import type { Program } from "../src/task/program.ts";
import { redirectPrints } from "../src/task/stderr.ts";
import type { ProgramSpec } from "../src/task/step.ts";
import type { Attempt, Failed } from "../src/task/task.ts";

// piscina hides why a worker failed to load, so the part that can fail, such as for lack of memory, is loaded here.
const engine = import("../src/task/run-task.ts");
engine.catch(() => {});

/** A thread loads only the programs that it runs. */
const PROGRAMS: Record<string, () => Promise<{ load(options: never): unknown }>> = {
  wordcount: () => import("../src/builtins/wordcount/program.ts"),
  group: () => import("../src/builtins/group/program.ts"),
  sort: () => import("../src/builtins/sort/sort.ts"),
  dedupe: () => import("../src/builtins/sort/dedupe.ts"),
  reorder: () => import("../src/builtins/reorder.ts"),
  lookup: () => import("../src/builtins/refine/lookup.ts"),
  peek: () => import("../src/builtins/peek/program.ts"),
  streaming: () => import("../src/streaming/program.ts"),
  "job-file": () => import("../src/task/job-file/program.ts"),
};

async function loadProgram({ name, options }: ProgramSpec): Promise<Program> {
  return (await PROGRAMS[name]()).load(options as never) as Program;
}

/** An error that a job's timer or forgotten promise throws fails the task that runs then, or the next. */
let stray: Failed | undefined;
let failTask: (failed: Failed) => void = () => {};
process.on("uncaughtException", (error) => failTask((stray ??= { failure: toFailure(jobError(error)) })));
redirectPrints();

export default async function run(attempt: Attempt): Promise<unknown> {
  const { runAttempt } = await engine;
  const result = await new Promise<object>((resolve) => {
    failTask = resolve;
    runAttempt(attempt, loadProgram).then((outcome) => setImmediate(resolve, outcome));
  });
  return stray ?? result;
}
