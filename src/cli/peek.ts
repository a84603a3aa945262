import { INPUT_OPTIONS } from "../engine/coordinator/options.ts";
import { PEEK_OPTIONS, peekJob } from "../programs/peek/plan.ts";
import { jobCommand } from "./job-command.ts";

export const peekCommand = jobCommand({
  name: "peek",
  describe: "Show a file's format, fields and first records",
  help: `Examples:
  mapfold peek access.log
  mapfold peek -n 10 events.jsonl.gz

Usage: mapfold peek [options] [file or -]`,
  options: { ...PEEK_OPTIONS, ...INPUT_OPTIONS },
  job: peekJob,
  fixed: { skipBad: true, quiet: true, workers: 1 },
});
