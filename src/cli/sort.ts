import { MapfoldError } from "../core/errors.ts";
import type { OrderCheck } from "../core/stats.ts";
import { atRecord } from "../engine/coordinator/bad-records.ts";
import { SORT_OPTIONS, sortJob } from "../programs/sort/plan.ts";
import { JOB_COMMAND_OPTIONS, jobCommand } from "./job-command.ts";

export const sortCommand = jobCommand({
  name: "sort",
  describe: "Sort lines, or records by fields",
  help: `Examples:
  mapfold sort big.txt > sorted.txt
  mapfold sort --by amount:num:desc,user sales.csv
  mapfold sort --by time:time --where 'status>=500' access.log*
  mapfold sort --check sorted.txt

Usage: mapfold sort [options] [files, folders, globs or -]

The sort is stable and in byte order. What exceeds --memory goes through scratch files.`,
  options: { ...SORT_OPTIONS, ...JOB_COMMAND_OPTIONS },
  job: sortJob,
  conclude: ({ check }) => check && reportCheck(check),
});

function reportCheck({ records, checksum, outOfOrder }: OrderCheck): void {
  console.log(`records\t${records}\nchecksum\t${checksum}`);
  if (outOfOrder) throw atRecord(new MapfoldError("the first record that is out of order"), outOfOrder);
}
