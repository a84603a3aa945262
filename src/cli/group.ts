import { isatty } from "node:tty";
import { GROUP_OPTIONS } from "../programs/group/options.ts";
import { groupJob } from "../programs/group/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const groupCommand = jobCommand({
  name: "group",
  describe: "Count, sum and rank records by their fields",
  help: `Examples:
  mapfold group --by path --agg count,sum:bytes --where 'status>=500' --top 10 access.log*
  mapfold group --by time:1h,req.route --agg p95:ms --to latency.svg events.jsonl
  mapfold group --by user --agg sum:amount,distinct:item sales.csv

Usage: mapfold group [options] [files, folders, globs or -]

The format is detected from the file. To see its fields: mapfold peek FILE`,
  options: { ...GROUP_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: (options) => groupJob(options, options.output === undefined && isatty(1)),
});
