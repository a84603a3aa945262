import { DEDUPE_OPTIONS, dedupeJob } from "../programs/dedupe/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const dedupeCommand = jobCommand({
  name: "dedupe",
  describe: "Remove duplicate records",
  help: `Examples:
  mapfold dedupe urls.txt.gz
  mapfold dedupe --count urls.txt
  mapfold dedupe --by user --keep-order sales.csv

Usage: mapfold dedupe [options] [files, folders, globs or -]

Writes records as they were read, in byte order. What exceeds --memory goes through scratch files.`,
  options: { ...DEDUPE_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: dedupeJob,
});
