// Works out from the options of `mapfold bench` which command lines are timed.
import { basename } from "node:path";
import { UsageError } from "../core/errors.ts";
import { textWithoutSecrets } from "../core/secrets.ts";
import type { RunPaths } from "./time-command.ts";
import type { Contender } from "./timer.ts";

const RESERVED_FLAG = /^(-j\d*|--workers|--stats)(=|$)/;
/** The options that name where a job writes. The value follows, or is part of the same word. */
const OUTPUT_FLAG = /^(--?output|--to)(?:=(.*))?$|^(-o)=?(.+)?$/s;
/** Short flags that take no value may share a word with -o, as in `-nro out`. */
const FLAGS_BEFORE_OUTPUT = /^(-[cnqr]+)(o.*)$/s;
/** These spell long options with one dash, such as -conf. */
const HADOOP_COMMANDS = ["streaming", "hadoop"];
const OUTPUT_PLACEHOLDER = "{output}";
/** A shell takes a path of these characters as it is. */
const PLAIN_PATH = /^[\p{L}\p{N}_./:\\~+-]+$/u;

export interface Scan {
  name: string;
  values: string[];
}

export interface Bench {
  /** What starts mapfold, such as Node and the path of the command. */
  launcher: string[];
  /** The job command and its arguments. */
  job: string[];
  workerCounts: number[];
  scans: Scan[];
  /** Lines for the shell, to compare the job with. */
  rivals: string[];
  /** Lines for the shell: none, one for all, or one for the job and one for each rival. */
  preparations: string[];
  repeats: number;
  warmups: number;
  /** Runs of the job that differ stop the benchmark. */
  checksOutput: boolean;
}

/** A value for each scan, by its name. */
export type ScanValues = Record<string, string>;

/** The job with one worker count and one value of each scan. */
export interface Variant extends Contender {
  workers: number;
  scan: ScanValues;
  /** Variants share a rival where its text comes out the same. */
  rivals: Rival[];
}

export interface Rival extends Contender {
  /** As it may be shown. */
  command: string;
}

function combinations([first, ...rest]: Scan[]): ScanValues[] {
  if (!first) return [{}];
  return first.values.flatMap((value) => combinations(rest).map((others) => ({ [first.name]: value, ...others })));
}

/** Other braces, such as those of awk, stay as they are. */
function filledIn(text: string, values: ScanValues): string {
  return text.replace(/\{([\w-]+)\}/g, (whole, name) => (Object.hasOwn(values, name) ? values[name] : whole));
}

function withOutputFlagApart(word: string): string[] {
  const [, flags, output] = FLAGS_BEFORE_OUTPUT.exec(word) ?? [];
  return flags ? [flags, `-${output}`] : [word];
}

/** An output is swapped for a scratch one: every run needs a new one, and the user's must stay untouched. */
function redirected(words: string[], paths: RunPaths): string[] {
  const result: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const [, long, longValue, short, shortValue] = OUTPUT_FLAG.exec(words[index]) ?? [];
    // Streaming has other options that begin with -o.
    if (!(long ?? short) || /^-output\w/.test(words[index])) result.push(words[index]);
    else {
      const name = basename(longValue ?? shortValue ?? words[++index] ?? "");
      result.push(long ?? short, long === "--to" ? `${paths.output}.${name}` : paths.output);
    }
  }
  return result;
}

function withOutputPath(line: string, { output }: RunPaths): string {
  if (line.includes(OUTPUT_PLACEHOLDER) && !PLAIN_PATH.test(output))
    throw new UsageError(`a shell would misread ${output} in place of {output}\nName a plainer folder with --tmp-dir.`);
  return line.replaceAll(OUTPUT_PLACEHOLDER, output);
}

function check({ job, scans, rivals, preparations }: Bench): void {
  const reserved = job.find((word) => RESERVED_FLAG.test(word));
  if (reserved)
    throw new UsageError(`bench sets --workers and --stats itself, so leave ${reserved} out of the job after --`);
  const names = scans.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new UsageError(`--scan has ${twice} twice; give all its values in one list`);
  const own = names.find((name) => ["o", "output", "to", "stats"].includes(name));
  if (own) throw new UsageError(`bench says itself where a run writes, so --scan can't have ${own}`);
  if (preparations.length > 1 && preparations.length !== 1 + rivals.length)
    throw new UsageError("give --prepare once for all commands, or once for the job and then once for each --vs");
}

export function planVariants(bench: Bench): Variant[] {
  check(bench);
  const { launcher, job, scans, preparations, repeats } = bench;
  // A scan whose {name} stands nowhere in the job is one of its options.
  const options = scans.map(({ name }) => name).filter((name) => !job.some((word) => word.includes(`{${name}}`)));
  const rivalsByText = new Map<string, Rival>();

  const variantOf = (scan: ScanValues, workers: number): Variant => {
    const filled = (text: string) => filledIn(text, { ...scan, workers: String(workers) });
    const before = (index: number) => preparations.map(filled)[preparations.length > 1 ? index : 0];
    const rivals = bench.rivals.map(filled).map((line, index) => {
      const key = JSON.stringify([index, line, before(1 + index)]);
      const command = textWithoutSecrets(line);
      const argv = (paths: RunPaths) => withOutputPath(line, paths);
      if (!rivalsByText.has(key))
        rivalsByText.set(key, { name: `--vs '${command}'`, command, repeats, before: before(1 + index), argv });
      return rivalsByText.get(key)!;
    });
    const [command, ...given] = job.map((word) => filledIn(word, scan));
    const words = HADOOP_COMMANDS.includes(command) ? given : given.flatMap(withOutputFlagApart);
    const scanned = options.flatMap((name) => (name.length > 1 ? `--${name}=${scan[name]}` : [`-${name}`, scan[name]]));
    const own = (paths: RunPaths) => [`--workers=${workers}`, `--stats=${paths.stats}`, ...scanned];
    const settings = [`--workers ${workers}`, ...Object.entries(scan).map((entry) => entry.join("="))];
    return {
      name: `the job with ${settings.join(", ")}`,
      repeats,
      before: before(0),
      argv: (paths) => [...launcher, command, ...own(paths), ...redirected(words, paths)],
      workers,
      scan,
      rivals,
    };
  };
  return combinations(scans).flatMap((scan) => bench.workerCounts.map((workers) => variantOf(scan, workers)));
}
