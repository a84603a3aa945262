import { UsageError } from "../core/errors.ts";
import { inlineJob, jobFile } from "../programs/job-file/plan.ts";
import { jobCommand } from "./job-command.ts";
import { FORMAT_OPTIONS, JOB_OPTIONS, repeated, valued } from "./options.ts";

function parseParam(text: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new UsageError(`-D needs name=value, not "${text}"`);
  return [name, value];
}

export const runCommand = jobCommand({
  name: "run",
  describe: "Run your own map and reduce, in TypeScript or JavaScript",
  help: `Examples:
  mapfold run job.ts -D minAge=18 -o out people.csv
  mapfold run --map 'emit(line.length, 1)' --reduce sum book.txt

Usage: mapfold run JOB.ts [options] [files, folders, globs or -]
       mapfold run --map CODE [--reduce CODE] [options] [files, folders, globs or -]`,
  options: {
    define: repeated("name=value, for context.params", "D"),
    map: valued("Code that sees record (or line), emit and context"),
    reduce: valued("An aggregator, or code that sees key, values, emit and context"),
    ...FORMAT_OPTIONS,
    ...JOB_OPTIONS,
  },
  job(argv, inputs) {
    const options = { ...argv, params: Object.fromEntries([argv.define ?? []].flat().map(parseParam)) };
    if (argv.map !== undefined) return inlineJob(argv.map, argv.reduce, options);
    if (argv.reduce !== undefined) throw new UsageError("--reduce goes with --map; a job file has its own");
    if (inputs.length === 0) throw new UsageError("name a job file, or give --map\nFor examples: mapfold run --help");
    return jobFile(inputs.shift()!, options);
  },
});
