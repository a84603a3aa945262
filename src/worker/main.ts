// The entry of every worker thread.
import { redirectPrints } from "../engine/task/stderr.ts";
import { type Attempt, type Failed, failedBy } from "../engine/task/task.ts";
import { jobError } from "../programs/job-file/job-error.ts";

// piscina hides why a worker failed to load, so the part that can fail, such as for lack of memory, is loaded here.
const engine = import("./engine.ts");
engine.catch(() => {});

/** An error that a job's timer or forgotten promise throws fails the task that runs then, or the next. */
let stray: Failed | undefined;
let failTask: (failed: Failed) => void = () => {};
process.on("uncaughtException", (error) => failTask((stray ??= failedBy(jobError(error)))));
redirectPrints();

export default async function handle(attempt: Attempt): Promise<unknown> {
  const { runWithPrograms } = await engine;
  const result = await new Promise<object>((resolve) => {
    failTask = resolve;
    runWithPrograms(attempt).then((outcome) => setImmediate(resolve, outcome));
  });
  return stray ?? result;
}
