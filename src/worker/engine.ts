// All that a worker runs. It is bundled into one file, since Node loads that sooner than a file for each program.
import { runAttempt } from "../engine/task/run-task.ts";
import type { Attempt } from "../engine/task/task.ts";
import { loadProgram } from "../programs/index.ts";

export function runWithPrograms(attempt: Attempt): ReturnType<typeof runAttempt> {
  return runAttempt(attempt, loadProgram);
}
