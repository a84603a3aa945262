import { wordcountJob } from "../programs/wordcount/plan.ts";
import { jobCommand } from "./job-command.ts";
import { JOB_OPTIONS, valued } from "./options.ts";

export const wordcountCommand = jobCommand({
  name: "wordcount",
  describe: "Count words",
  help: `Examples:
  mapfold wordcount --top 10 book.txt
  mapfold wordcount --words ascii --reducers 4 -o out corpus/

Usage: mapfold wordcount [options] [files, folders, globs or -]

Writes each word, a tab and its count, in byte order.`,
  options: {
    words: valued("unicode: letters and digits of any script; ascii: a-z0-9; raw: all between white space [unicode]"),
    top: valued("Only so many of the most frequent"),
    ...JOB_OPTIONS,
  },
  job: (argv) => wordcountJob(argv),
});
