import { dedupeJob } from "../programs/sort/plan.ts";
import { jobCommand } from "./job-command.ts";
import { flag, FORMAT_OPTIONS, JOB_OPTIONS, REFINE_OPTIONS, repeated } from "./options.ts";

export const dedupeCommand = jobCommand({
  name: "dedupe",
  describe: "Write each distinct record once",
  help: `Examples:
  mapfold dedupe urls.txt.gz
  mapfold dedupe --count urls.txt
  mapfold dedupe --by user --keep-order sales.csv

Usage: mapfold dedupe [options] [files, folders, globs or -]

Writes records as they were read, in byte order. What exceeds --memory goes through scratch files.`,
  options: {
    by: repeated("Keep the first record for each value of these fields"),
    count: flag("Add a tab and how often it occurred", "c"),
    "keep-order": flag("Write in input order"),
    ...REFINE_OPTIONS,
    ...FORMAT_OPTIONS,
    ...JOB_OPTIONS,
  },
  job: (argv) => dedupeJob(argv),
});
