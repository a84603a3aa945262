import { UsageError } from "../core/errors.ts";
import { text } from "../core/options.ts";
import { JOB_FILE_OPTIONS, NAMED_PATHS_OPTION } from "../programs/job-file/options.ts";
import { inlineJob, jobFile } from "../programs/job-file/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const runCommand = jobCommand({
  name: "run",
  describe: "Run your own map and reduce, in TypeScript or JavaScript",
  help: `Examples:
  mapfold run job.ts -D minAge=18 -o out people.csv
  mapfold run join.ts --input users=users.csv --input hits='logs/*'
  mapfold run --map 'emit(line.length, 1)' --reduce sum book.txt

Usage: mapfold run JOB.ts [options] [files, folders, globs or -]
       mapfold run --map CODE [--reduce CODE] [options] [files, folders, globs or -]`,
  options: {
    map: text("The body of map, with record (or line), emit and context in scope"),
    reduce: text("An aggregator such as sum, or code with key, values, emit and context in scope"),
    namedPaths: NAMED_PATHS_OPTION,
    ...JOB_FILE_OPTIONS,
    ...JOB_COMMAND_OPTIONS,
  },
  job({ map, reduce, ...options }, inputs) {
    if (map !== undefined) return inlineJob(map, reduce, options);
    if (reduce !== undefined) throw new UsageError("--reduce goes with --map; a job file has its own");
    if (inputs.length === 0) throw new UsageError("name a job file, or give --map\nFor examples: mapfold run --help");
    const path = inputs.shift()!;
    if (options.namedPaths && inputs.length > 0)
      throw new UsageError(`with --input, every path needs a name\nWrite --input NAME=${inputs[0]}, and quote a glob.`);
    return jobFile(path, options);
  },
});
