import { isatty } from "node:tty";
import { PATTERNS_OPTIONS, patternsJob } from "../programs/patterns/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const patternsCommand = jobCommand({
  name: "patterns",
  describe: "List the kinds of message in a log, most frequent first",
  help: `Examples:
  mapfold patterns --top 20 app.log
  mapfold patterns --where level=ERROR --agg count,earliest:time app.log*
  mapfold patterns --by time:1d --pivot time app.log*

Usage: mapfold patterns [options] [files, folders, globs or -]

<*> stands for what varies. The options are those of group, with pattern as the first key.`,
  options: { ...PATTERNS_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: (options) => patternsJob(options, options.output === undefined && isatty(1)),
});
