import type { Program } from "../src/engine/task/program.ts";
import { runAttempt } from "../src/engine/task/run-task.ts";
import type { Attempt } from "../src/engine/task/task.ts";
import * as dedupe from "../src/programs/dedupe/program.ts";
// All that a worker runs. It is bundled into one file, since Node loads that sooner than a file for each program.
import * as group from "../src/programs/group/program.ts";
import * as jobFile from "../src/programs/job-file/program.ts";
import * as reorder from "../src/programs/reorder.ts";
import * as sort from "../src/programs/sort/program.ts";
import * as wordcount from "../src/programs/wordcount/program.ts";
import * as lookup from "../src/query/lookup.ts";

const PROGRAMS: Record<string, (options: never) => unknown> = {
  wordcount: wordcount.load,
  group: group.load,
  sort: sort.load,
  dedupe: dedupe.load,
  reorder: reorder.load,
  lookup: lookup.load,

  "job-file": jobFile.load,
  // These two bring libraries that are slow to load.
  peek: async (options) => (await import("../src/programs/peek/program.ts")).load(options),
  streaming: async (options) => (await import("../src/programs/streaming/program.ts")).load(options),
};

export function run(attempt: Attempt): ReturnType<typeof runAttempt> {
  return runAttempt(attempt, async ({ name, options }) => PROGRAMS[name](options as never) as Program);
}
