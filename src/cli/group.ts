import { isatty } from "node:tty";
import { groupJob } from "../programs/group/plan.ts";
import { jobCommand } from "./job-command.ts";
import { FORMAT_OPTIONS, JOB_OPTIONS, REFINE_OPTIONS, repeated, valued } from "./options.ts";

export const groupCommand = jobCommand({
  name: "group",
  describe: "Count, sum and rank records by their fields",
  help: `Examples:
  mapfold group --by path --agg count,sum:bytes --where 'status>=500' --top 10 access.log*
  mapfold group --by time:1h,req.route --agg p95:ms events.jsonl
  mapfold group --by user --agg sum:amount,distinct:item sales.csv

Usage: mapfold group [options] [files, folders, globs or -]

The format is told from the file. To see its fields: mapfold peek FILE`,
  options: {
    by: repeated("Fields, with commas; field:5m, field:1h or field:1d buckets a time"),
    agg: repeated("count, count:CONDITION, or sum min max mean pNN distinct first last with :field [count]"),
    top: valued("Only so many rows, those with the largest first aggregate"),
    ...REFINE_OPTIONS,
    ...FORMAT_OPTIONS,
    ...JOB_OPTIONS,
  },
  job: (argv) => groupJob(argv, argv.output === undefined && isatty(1)),
});
