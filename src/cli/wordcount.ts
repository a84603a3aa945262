import { WORDCOUNT_OPTIONS, wordcountJob } from "../programs/wordcount/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const wordcountCommand = jobCommand({
  name: "wordcount",
  describe: "Count words",
  help: `Examples:
  mapfold wordcount --top 10 book.txt
  mapfold wordcount --words ascii --reducers 4 -o out corpus/

Usage: mapfold wordcount [options] [files, folders, globs or -]

Writes each word, a tab and its count, in byte order.`,
  options: { ...WORDCOUNT_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: wordcountJob,
});
