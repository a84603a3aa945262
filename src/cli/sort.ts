import { sortJob } from "../programs/sort/plan.ts";
import { jobCommand } from "./job-command.ts";
import { flag, FORMAT_OPTIONS, JOB_OPTIONS, REFINE_OPTIONS, repeated } from "./options.ts";

export const sortCommand = jobCommand({
  name: "sort",
  describe: "Sort lines, or records by fields",
  help: `Examples:
  mapfold sort big.txt > sorted.txt
  mapfold sort --by amount:num:desc,user sales.csv
  mapfold sort --by time:time --where 'status>=500' access.log*

Usage: mapfold sort [options] [files, folders, globs or -]

The sort is stable and in byte order. What exceeds --memory goes through scratch files.`,
  options: {
    by: repeated("Fields, with commas: field[:num|:time][:desc]"),
    numeric: flag("By the number that each line begins with", "n"),
    reverse: flag("In descending order", "r"),
    ...REFINE_OPTIONS,
    ...FORMAT_OPTIONS,
    ...JOB_OPTIONS,
  },
  job: (argv) => sortJob(argv),
});
