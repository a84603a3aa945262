import { isatty } from "node:tty";
import { FILTER_OPTIONS, filterJob } from "../programs/filter/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const filterCommand = jobCommand({
  name: "filter",
  describe: "Print the records that match, or some of their fields",
  help: `Examples:
  mapfold filter --grep 'timed out' app.log*
  mapfold filter --where 'status>=500' --fields time,path --limit 20 access.log
  tail -F events.jsonl | mapfold filter --where level=error

Usage: mapfold filter [options] [files, folders, globs or -]

Writes records as they were read, in input order, while it reads.`,
  options: { ...FILTER_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: (options) => filterJob(options, options.output === undefined && isatty(1)),
});
