import { peekJob } from "../programs/peek/plan.ts";
import { jobCommand } from "./job-command.ts";
import { ENCODING_OPTION, FORMAT_OPTIONS, valued } from "./options.ts";

export const peekCommand = jobCommand({
  name: "peek",
  describe: "Show a file's format, fields and first records",
  help: `Examples:
  mapfold peek access.log
  mapfold peek -n 10 events.jsonl.gz

Usage: mapfold peek [options] [file or -]`,
  options: { records: valued("How many records [3]", "n"), ...FORMAT_OPTIONS, ...ENCODING_OPTION },
  job: (argv) => peekJob(argv),
  fixed: { skipBad: true, quiet: true, workers: 1 },
});
