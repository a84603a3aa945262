import { availableParallelism } from "node:os";
import type { MeasureOptions } from "../benchmark/timer.ts";
import { MapfoldError, UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import { count, flag, parsed, text } from "../core/options.ts";
import { formatSize, parseCount } from "../core/units.ts";
import type { Command } from "./command.ts";

const HELP = `Examples:
  mapfold bench -- wordcount book.txt
  mapfold bench --workers 1,2,4 --repeats 5 -- group --by path access.log
  mapfold bench --json -- run job.ts people.csv

Usage: mapfold bench [options] -- COMMAND [arguments]

Times a job as a whole process at each worker count, and checks that all runs give the same output.
The output is then thrown away: a folder named by the job's -o is never written.`;

const OPTIONS = {
  workers: parsed("Worker counts, with commas [1, 2, 4, … up to the cores]", parseWorkers, "j"),
  repeats: count("Runs at each worker count [3]", 1),
  json: flag("Print JSON instead of a table"),
  tmpDir: text("Where a run's output is kept until it is checked"),
};

export const benchCommand: Command<typeof OPTIONS> = {
  name: "bench",
  describe: "Time a job: rate, speed-up, phases, peak memory",
  help: HELP,
  options: OPTIONS,
  async run(options, words, job) {
    if (job.length === 0 || words.length > 0) {
      throw new UsageError("put the job after --, as in: mapfold bench -- wordcount book.txt");
    }
    const sweep = {
      launcher: [process.execPath, ...process.execArgv, process.argv[1]],
      job,
      workerCounts: options.workers ?? doublingsUpTo(availableParallelism()),
      repeats: options.repeats ?? 3,
    };
    const { sweepTable, sweepWorkers } = await import("../benchmark/worker-sweep.ts");
    const result = await interruptible((signal) => sweepWorkers(sweep, { tmpDir: options.tmpDir, signal, onRun }));
    if (options.json) console.log(JSON.stringify(result, null, 2));
    else console.log(`${job.join(" ")}: ${formatSize(result.inputBytes)} of input\n\n${sweepTable(result)}`);
    if (!result.sameOutput) {
      throw new MapfoldError("the runs gave different output: does the job use the clock, chance or state of its own?");
    }
    if (!options.json) console.log("\nAll runs gave the same output.");
  },
};

const onRun: MeasureOptions["onRun"] = ({ name }, { seconds }) => {
  if (process.stderr.isTTY) console.error(`${name}: ${seconds.toFixed(2)} s`);
};

function parseWorkers(list: string, option: string): number[] {
  return list.split(",").map((item) => parseCount(option, item, 1));
}

function doublingsUpTo(most: number): number[] {
  const counts: number[] = [];
  for (let workers = 1; workers < most; workers *= 2) counts.push(workers);
  return [...counts, most];
}
