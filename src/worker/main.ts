// The entry of every worker thread.
import { workerData } from "node:worker_threads";
import { redirectPrints } from "../engine/task/stderr.ts";
import { type Failed, failedBy, type ThreadOrder } from "../engine/task/task.ts";
import { jobError } from "../programs/job-file/job-error.ts";

/** piscina hides why a worker failed to load, so the part that can fail, such as for lack of memory, is loaded later. */
let engine: Promise<typeof import("./engine.ts")> | undefined;

/** An error that a job's timer or forgotten promise throws fails the task that runs then, or the next. */
let stray: Failed | undefined;
let failTask: (failed: Failed) => void = () => {};
process.on("uncaughtException", (error) => failTask((stray ??= failedBy(jobError(error)))));
redirectPrints();

export default async function handle({ room, attempt }: ThreadOrder): Promise<unknown> {
  // The kernels' memory gets its size when they are loaded, which a spare thread did not know at its start.
  Object.assign(workerData, room);
  const { runWithPrograms } = await (engine ??= import("./engine.ts"));
  if (!attempt) return undefined;
  const result = await new Promise<object>((resolve) => {
    failTask = resolve;
    runWithPrograms(attempt).then((outcome) => setImmediate(resolve, outcome));
  });
  return stray ?? result;
}
