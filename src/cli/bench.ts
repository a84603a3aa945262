import { availableParallelism } from "node:os";
import { MapfoldError, UsageError } from "../core/errors.ts";
import { formatSize, parseCount } from "../core/units.ts";
import type { MeasureOptions } from "../benchmark/timer.ts";
import { interruptible } from "../core/interruptible.ts";
import type { Command } from "./command.ts";
import { flag, valued } from "./options.ts";

const HELP = `Examples:
  mapfold bench -- wordcount book.txt
  mapfold bench --workers 1,2,4 --repeats 5 -- group --by path access.log
  mapfold bench --json -- run job.ts people.csv

Usage: mapfold bench [options] -- COMMAND [arguments]

Times a job as a whole process at each worker count, and checks that all runs give the same output.
The output is then thrown away: a folder named by the job's -o is never written.`;

export const benchCommand: Command = {
  name: "bench",
  describe: "Time a job: rate, speed-up, phases, peak memory",
  help: HELP,
  options: {
    workers: valued("Worker counts, with commas [1, 2, 4, … up to the cores]", "j"),
    repeats: valued("Runs at each worker count [3]"),
    json: flag("Print JSON instead of a table"),
    "tmp-dir": valued("Where a run's output is kept until it is checked"),
  },
  async run(argv, words, job) {
    if (job.length === 0 || words.length > 0) {
      throw new UsageError("put the job after --, as in: mapfold bench -- wordcount book.txt");
    }
    const sweep = {
      launcher: [process.execPath, ...process.execArgv, process.argv[1]],
      job,
      workerCounts: argv.workers === undefined ? doublingsUpTo(availableParallelism()) : parseWorkers(argv.workers),
      repeats: parseCount("--repeats", argv.repeats ?? 3, 1),
    };
    const { sweepTable, sweepWorkers } = await import("../benchmark/worker-sweep.ts");
    const result = await interruptible((signal) => sweepWorkers(sweep, { tmpDir: argv.tmpDir, signal, onRun }));
    if (argv.json) console.log(JSON.stringify(result, null, 2));
    else console.log(`${job.join(" ")}: ${formatSize(result.inputBytes)} of input\n\n${sweepTable(result)}`);
    if (!result.sameOutput) {
      throw new MapfoldError("the runs gave different output: does the job use the clock, chance or state of its own?");
    }
    if (!argv.json) console.log("\nAll runs gave the same output.");
  },
};

const onRun: MeasureOptions["onRun"] = ({ name }, { seconds }) => {
  if (process.stderr.isTTY) console.error(`${name}: ${seconds.toFixed(2)} s`);
};

function parseWorkers(list: string): number[] {
  return String(list)
    .split(",")
    .map((count) => parseCount("--workers", count, 1));
}

function doublingsUpTo(most: number): number[] {
  const counts: number[] = [];
  for (let count = 1; count < most; count *= 2) counts.push(count);
  return [...counts, most];
}
