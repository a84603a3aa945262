import type { Bench, Scan } from "../benchmark/bench-plan.ts";
import type { MeasureOptions } from "../benchmark/timer.ts";
import { UsageError } from "../core/errors.ts";
import { interruptible } from "../core/interruptible.ts";
import { count, flag, type Parsed, parsed, repeated, text } from "../core/options.ts";
import { parseCount } from "../core/units.ts";
import { printable } from "../core/wording.ts";
import { usableCores } from "../engine/coordinator/machine.ts";
import type { Command } from "./command.ts";

const HELP = `Examples:
  mapfold bench -- wordcount book.txt
  mapfold bench --warmup 1 --vs 'LC_ALL=C sort big.txt' -- sort big.txt
  mapfold bench --scan memory=256M,1G --json -- run job.ts people.csv

Usage: mapfold bench [options] -- COMMAND [arguments]

Times a job as a whole process, and checks that all its runs give the same output.
The output is then thrown away: what the job names with -o or --to is never written.`;

const OPTIONS = {
  vs: repeated("Time this shell command too, and compare its output; repeatable", shellLine),
  scan: repeated("'option=a,b' times the job with each value, or puts it in for {option}", parseScan),
  workers: parsed("Worker counts, with commas [1, 2, 4, …; with --vs or --scan, the cores]", parseWorkers, "j"),
  repeats: count("Timed runs of each command [3]", 1),
  warmup: count("Untimed runs before the timed ones [0]", 0),
  prepare: repeated("A shell command to run before each run, untimed", shellLine),
  noCheck: flag("Go on when the job's runs give different output"),
  json: flag("Print JSON instead of tables"),
  tmpDir: text("Where output is kept to be compared"),
};

export const benchCommand: Command<typeof OPTIONS> = {
  name: "bench",
  describe: "Time a job, alone or against other commands",
  help: HELP,
  options: OPTIONS,
  async run(options, words, job) {
    if (job.length === 0 || words.length > 0) {
      const advice = job.length > 0 ? "\nPut quotes around a shell command that has arguments." : "";
      throw new UsageError(`put the job after --, as in: mapfold bench -- wordcount book.txt${advice}`);
    }
    const bench = benchOf(options, job);
    const { runBench } = await import("../benchmark/run-bench.ts");
    const { renderBench } = await import("../benchmark/bench-tables.ts");
    const result = await interruptible((signal) => runBench(bench, { tmpDir: options.tmpDir, signal, onRun }));
    console.log(options.json ? JSON.stringify(result, null, 2) : renderBench(result));
  },
};

const onRun: MeasureOptions["onRun"] = ({ name }, { seconds }, { title }) => {
  if (process.stderr.isTTY) console.error(printable(`${title} of ${name}: ${seconds.toFixed(2)} s`));
};

function benchOf(options: Parsed<typeof OPTIONS>, job: string[]): Bench {
  const { vs = [], scan = [] } = options;
  const isOfWorkers = ({ name }: Scan) => name === "workers" || name === "j";
  const lists = scan.filter(isOfWorkers).map(({ values }) => parseWorkers(values.join(), "--scan workers"));
  if (options.workers) lists.push(options.workers);
  if (lists.length > 1) throw new UsageError("give the worker counts once, with --workers");
  return {
    launcher: [process.execPath, ...process.execArgv, process.argv[1]],
    job,
    workerCounts: lists[0] ?? (vs.length + scan.length > 0 ? [usableCores()] : doublingsUpTo(usableCores())),
    scans: scan.filter((each) => !isOfWorkers(each)),
    rivals: vs,
    preparations: options.prepare ?? [],
    repeats: options.repeats ?? 3,
    warmups: options.warmup ?? 0,
    checksOutput: !options.noCheck,
  };
}

function shellLine(line: string, option: string): string {
  if (line.trim() === "") throw new UsageError(`${option} needs a command`);
  return line;
}

/** A backslash keeps a comma within a value. */
function parseScan(written: string, option: string): Scan {
  const [, name, list] = /^-{0,2}([a-z][\w-]*)=(.+)$/is.exec(written) ?? [];
  if (!name) throw new UsageError(`${option} needs an option and its values, as in memory=256M,1G, not "${written}"`);
  return { name, values: list.split(/(?<!\\),/).map((value) => value.replaceAll("\\,", ",")) };
}

function parseWorkers(list: string, option: string): number[] {
  return list.split(",").map((item) => parseCount(option, item, 1));
}

function doublingsUpTo(most: number): number[] {
  const counts: number[] = [];
  for (let workers = 1; workers < most; workers *= 2) counts.push(workers);
  return [...counts, most];
}
