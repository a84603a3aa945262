// A job's settings, under Hadoop's current and old names.
import { UsageError } from "../../core/errors.ts";
import { parseCount } from "../../core/units.ts";
import { hadoopUser } from "../../input/hdfs.ts";
import { expanded } from "./expansion.ts";

/** Each old name, and what follows `mapreduce.` in the current one. */
const RENAMED = new Map(
  Object.entries({
    "mapred.reduce.tasks": "job.reduces",
    "mapred.map.tasks": "job.maps",
    "mapred.job.name": "job.name",
    "user.name": "job.user.name",
    "mapred.input.dir": "input.fileinputformat.inputdir",
    "map.output.key.field.separator": "map.output.key.field.separator",
    "mapred.text.key.partitioner.options": "partition.keypartitioner.options",
    "mapred.text.key.comparator.options": "partition.keycomparator.options",
    "mapred.output.key.comparator.class": "job.output.key.comparator.class",
    "mapred.output.value.groupfn.class": "job.output.group.comparator.class",
    "mapred.textoutputformat.separator": "output.textoutputformat.separator",
    "key.value.separator.in.input.line": "input.keyvaluelinerecordreader.key.value.separator",
    "mapred.output.compress": "output.fileoutputformat.compress",
    "mapred.output.compression.codec": "output.fileoutputformat.compress.codec",
    "mapred.min.split.size": "input.fileinputformat.split.minsize",
    "mapred.max.split.size": "input.fileinputformat.split.maxsize",
    "mapred.input.dir.recursive": "input.fileinputformat.input.dir.recursive",
    "mapred.line.input.format.linespermap": "input.lineinputformat.linespermap",
    "mapred.linerecordreader.maxlength": "input.linerecordreader.line.maxlength",
    "mapred.task.timeout": "task.timeout",
    "mapred.map.max.attempts": "map.maxattempts",
    "mapred.reduce.max.attempts": "reduce.maxattempts",
    "io.sort.mb": "task.io.sort.mb",
    "min.num.spills.for.combine": "map.combine.minspills",
    "mapred.max.map.failures.percent": "map.failures.maxpercent",
    "mapred.max.reduce.failures.percent": "reduce.failures.maxpercent",
    "mapred.skip.map.max.skip.records": "map.skip.maxrecords",
    "mapred.skip.reduce.max.skip.groups": "reduce.skip.maxgroups",
    "mapred.cache.files": "job.cache.files",
    "mapred.cache.archives": "job.cache.archives",
    "map.input.file": "map.input.file",
    "map.input.start": "map.input.start",
    "map.input.length": "map.input.length",
    "mapred.task.partition": "task.partition",
    "mapred.task.is.map": "task.ismap",
    "mapred.job.id": "job.id",
    "mapred.tip.id": "task.id",
    "mapred.task.id": "task.attempt.id",
    "mapred.work.output.dir": "task.output.dir",
    "mapred.output.dir": "output.fileoutputformat.outputdir",
  }).map(([old, current]) => [old, `mapreduce.${current}`]),
).set("fs.default.name", "fs.defaultFS");
const OLD_NAMES = new Map([...RENAMED].map(([old, current]) => [current, old]));

const NO_LOSS = "A task that keeps failing fails the job.";
/** Settings that would change the result, and that nothing here can honour: a pattern, the harmless value, advice. */
const UNSUPPORTED: [RegExp, string | undefined, string][] = [
  [/^mapreduce\.(map|reduce)\.failures\.maxpercent$/, "0", NO_LOSS],
  [/^mapreduce\.(map\.skip\.maxrecords|reduce\.skip\.maxgroups)$/, "0", NO_LOSS],
  [
    /^mapreduce\.input\.linerecordreader\.line\.maxlength$/,
    "2147483647",
    "To leave out long lines, use --max-record SIZE with --skip-bad.",
  ],
  [/^mapreduce\.job\.cache\.(files|archives)$/, undefined, "Ship files and folders with -files."],
  [/^stream\.(map|combine|reduce)\.streamprocessor$/, undefined, "Use -mapper, -combiner and -reducer."],
  [/^(stream\.addenvironment|(mapred\.child|mapreduce\.(map|reduce))\.env(\..+)?)$/, undefined, "Use -cmdenv."],
  [/^aggregate\.max\.num\.unique\.values$/, undefined, "UniqValueCount is always exact."],
  // The classes of keys and values follow from the commands.
  [/^(mapred|mapreduce|stream)\..*(?<!output\.(key|value))\.class$/, undefined, "No Java class can run here."],
];

/** Settings as a child sees them: under both names, with `_` for all but letters and digits. */
export function asVariables(settings: Iterable<[string, string | number | boolean]>): Record<string, string> {
  return Object.fromEntries(
    [...settings].flatMap(([name, value]) =>
      [name, OLD_NAMES.get(name) ?? name].map((each) => [each.replaceAll(/[^A-Za-z0-9]/g, "_"), String(value)]),
    ),
  );
}

const currentName = (name: string) => RENAMED.get(name) ?? name;

/** Getters take current names, and expand `${name}`. As on Hadoop, an empty value is no value. */
export class Configuration {
  readonly #values = new Map([
    ["mapreduce.job.name", "streaming"],
    ["mapreduce.job.user.name", hadoopUser()],
  ]);
  readonly #final = new Set<string>();
  readonly #asked = new Set<string>();

  set(name: string, value: string): void {
    this.#values.set(currentName(name), value);
  }

  /** A final setting can't be changed by another file, but still by `set`. */
  setFromFile(name: string, value: string | undefined, isFinal: boolean): void {
    if (value && !this.#final.has(currentName(name))) this.set(name, value);
    if (isFinal) this.#final.add(currentName(name));
  }

  #expanded(name: string): string {
    return expanded(name, this.#values.get(name) ?? "", (other) => this.#values.get(currentName(other)));
  }

  entries(): [name: string, value: string][] {
    return [...this.#values.keys()].map((name) => [name, this.#expanded(name)]);
  }

  text(name: string): string | undefined {
    this.#asked.add(name);
    return this.#expanded(name) || undefined;
  }

  count(name: string, fallback: number, least = 0, most = Infinity): number {
    return parseCount(name, this.text(name)?.trim() ?? fallback, least, most);
  }

  flag(name: string, fallback = false): boolean {
    const value = this.text(name)?.trim().toLowerCase() ?? String(fallback);
    if (value !== "true" && value !== "false") throw new UsageError(`${name} needs true or false, not "${value}"`);
    return value === "true";
  }

  /** Call it once all that the job honours has been asked for. What it lets pass only tunes a cluster, or is the user's own. */
  refuseUnsupported(): void {
    for (const [name, value] of this.entries()) {
      const refusal = UNSUPPORTED.find(([pattern, harmless]) => pattern.test(name) && value !== harmless);
      if (refusal && value && !this.#asked.has(name))
        throw new UsageError(`the setting ${name}=${value} is not supported\n${refusal[2]}`);
    }
  }
}
