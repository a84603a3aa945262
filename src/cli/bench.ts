import { availableParallelism } from "node:os";
import type { CommandModule } from "yargs";
import { MapfoldError, UsageError } from "../core/errors.ts";
import { formatSize, parseCount } from "../core/units.ts";
import type { MeasureOptions } from "../measure/measure.ts";
import { interruptible } from "../core/interruptible.ts";

const HELP = `Examples:
  mapfold bench -- wordcount book.txt
  mapfold bench --workers 1,2,4 --repeats 5 -- group --by path access.log
  mapfold bench --json -- run job.ts people.csv

Usage: mapfold bench [options] -- COMMAND [arguments]

Times a job as a whole process at each worker count, and checks that all runs give the same output.
The output is then thrown away: a folder named by the job's -o is never written.`;

interface BenchArguments {
  workers?: string;
  repeats: string;
  json?: boolean;
  "tmp-dir"?: string;
}

export const benchCommand: CommandModule<object, BenchArguments> = {
  command: "bench",
  describe: "Time a job: rate, speed-up, phases, peak memory",
  builder: (yargs) =>
    yargs.usage(HELP).options({
      workers: {
        type: "string",
        alias: "j",
        requiresArg: true,
        describe: "Worker counts, with commas",
        defaultDescription: "1, 2, 4, … up to the cores",
      },
      repeats: { type: "string", default: "3", requiresArg: true, describe: "Runs at each worker count" },
      json: { type: "boolean", describe: "Print JSON instead of a table" },
      "tmp-dir": { type: "string", requiresArg: true, describe: "Where a run's output is kept until it is checked" },
    }),
  async handler(argv) {
    const job = ((argv["--"] ?? []) as string[]).map(String);
    if (job.length === 0 || argv._.length > 1) {
      throw new UsageError("put the job after --, as in: mapfold bench -- wordcount book.txt");
    }
    const sweep = {
      launcher: [process.execPath, ...process.execArgv, process.argv[1]],
      job,
      workerCounts: argv.workers === undefined ? doublingsUpTo(availableParallelism()) : parseWorkers(argv.workers),
      repeats: parseCount("--repeats", argv.repeats, 1),
    };
    const { sweepTable, sweepWorkers } = await import("../measure/worker-sweep.ts");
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
