// Hadoop Streaming's command line: long flags with one dash, some with several values. mapfold's own may stand among them.
import { UsageError } from "../core/errors.ts";
import { type Parsed, parseOptions } from "../core/options.ts";
import { leadsToHdfsFolder } from "../core/paths.ts";
import { suggestion } from "../core/wording.ts";
import { BAD_RECORD_OPTIONS, OUTPUT_OPTIONS, REPORT_OPTIONS, RESOURCE_OPTIONS } from "../engine/coordinator/options.ts";
import { Configuration } from "../programs/streaming/configuration.ts";
import type { StreamingRequest } from "../programs/streaming/plan.ts";
import { flagsOf } from "./command.ts";
import { LOG_OPTIONS } from "./log.ts";

const OWN_OPTIONS = {
  overwrite: OUTPUT_OPTIONS.overwrite,
  ...BAD_RECORD_OPTIONS,
  ...RESOURCE_OPTIONS,
  ...REPORT_OPTIONS,
  ...LOG_OPTIONS,
};
export const OWN_FLAGS = flagsOf(OWN_OPTIONS);
type OwnOptions = Parsed<typeof OWN_OPTIONS>;

/** How many values each flag takes. `once` is one, and the flag can't be repeated. */
const FLAGS: Record<string, "none" | "once" | "one" | "many"> = {
  input: "many",
  output: "once",
  mapper: "once",
  combiner: "once",
  reducer: "once",
  numReduceTasks: "once",
  inputformat: "once",
  outputformat: "once",
  partitioner: "once",
  io: "once",
  D: "one",
  conf: "one",
  jobconf: "many",
  cmdenv: "one",
  file: "many",
  files: "one",
  cacheFile: "one",
  lazyOutput: "none",
  help: "none",
  h: "none",
  info: "none",
  // These make no difference on one machine.
  background: "none",
  verbose: "none",
  debug: "none",
  fs: "one",
  dfs: "one",
  jt: "one",
  libjars: "one",
  tokenCacheFile: "one",
  mapdebug: "one",
  reducedebug: "one",
};

const UNPACK = "Unpack the archive, and ship its folder with -files FOLDER#NAME.";
const REFUSED = new Map([
  ["archives", UNPACK],
  ["cacheArchive", UNPACK],
  ["additionalconfspec", "Use -conf FILE."],
  ["inputreader", "To end records at something other than line breaks, set textinputformat.record.delimiter."],
  ["cache", "There is no telling what a streaming command depends on, so its results can't be kept. A job file's can."],
  ["spark", "A streaming job runs on this machine."],
]);

/** The settings that flags stand for. The flags win. */
const SETTINGS_OF_FLAGS = {
  fs: ["fs.defaultFS"],
  dfs: ["fs.defaultFS"],
  numReduceTasks: ["mapreduce.job.reduces"],
  inputformat: ["mapred.input.format.class"],
  outputformat: ["mapred.output.format.class"],
  partitioner: ["mapred.partitioner.class"],
  io: ["stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output"],
};

function unknownFlag(word: string, name: string): UsageError {
  if (REFUSED.has(name)) return new UsageError(`${word} is not supported\n${REFUSED.get(name)}`);
  const known = [...Object.keys(FLAGS).map((flag) => `-${flag}`), ...OWN_FLAGS.map(({ flag }) => `--${flag}`)];
  return new UsageError(`there is no option ${word}.${suggestion(word, known)}`);
}

/** The values of Hadoop's flags by flag, and mapfold's own options. */
function readWords(args: string[]): { flags: Map<string, string[]>; own: OwnOptions } {
  const words = args.slice(args[0] === "streamjob" ? 1 : 0);
  const flags = new Map<string, string[]>();
  const own: Record<string, string | boolean> = {};
  for (let word; (word = words.shift()) !== undefined;) {
    const match = /^-(D|j(?=\d))(.+)$/s.exec(word) ?? /^--?([^=]+)(?:=(.*))?$/s.exec(word);
    if (!match) throw new UsageError(`"${word}" belongs to no option\nPut quotes around a command that has arguments.`);
    const [, name, attached] = match;
    const option = OWN_FLAGS.find(({ flag, alias }) => flag === name || alias === name);
    if (!option && !Object.hasOwn(FLAGS, name)) throw unknownFlag(word, name);
    const takes = option ? (option.takes === "nothing" ? "none" : "once") : FLAGS[name];
    if (takes === "none" && attached !== undefined) throw new UsageError(`${word.split("=")[0]} takes no value`);
    const values = takes === "none" ? [] : attached === undefined ? words.splice(0, 1) : [attached];
    if (takes !== "none" && !values[0]) throw new UsageError(`the option ${word} needs a value`);
    while (takes === "many" && words.length > 0 && !words[0].startsWith("-")) values.push(words.shift()!);
    const key = option?.flag ?? (name === "jobconf" ? "D" : name);
    if (takes === "once" && flags.has(key)) throw new UsageError(`${word} can be given only once`);
    flags.set(key, [...(flags.get(key) ?? []), ...values]);
    if (option) own[option.name] = values[0] ?? true;
  }
  return { flags, own: parseOptions(OWN_OPTIONS, own, "streaming") };
}

function assignment(flag: string, text: string): [string, string] {
  const equals = text.indexOf("=");
  if (equals < 1) throw new UsageError(`${flag} needs NAME=VALUE, not "${text}"`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

/** Returns nothing if the arguments ask for help. `fileSystem` is the default for `-fs`. */
export async function parseStreamingArguments(
  args: string[],
  fileSystem?: string,
): Promise<(StreamingRequest & { own: OwnOptions }) | undefined> {
  const { flags, own } = readWords(args);
  if (["help", "h", "info"].some((flag) => flags.has(flag))) return undefined;
  const all = (flag: string) => flags.get(flag) ?? [];
  const missing = ["input", "output"].find((flag) => !flags.has(flag));
  if (missing) throw new UsageError(`the job needs -${missing}\nFor examples: mapfold streaming -help`);
  const remote = [...all("fs"), ...all("dfs")].find(
    (name) => !/^(local$|file:)/.test(name) && !leadsToHdfsFolder(name),
  );
  if (remote) throw new UsageError(`the file system ${remote} is not supported\nPaths are on this machine.`);

  const configuration = new Configuration();
  if (fileSystem) configuration.set("fs.defaultFS", fileSystem);
  if (flags.has("conf")) (await import("../programs/streaming/conf-file.ts")).readConfFiles(all("conf"), configuration);
  // Hadoop passes over a -D without a value.
  for (const text of all("D")) if (text.includes("=")) configuration.set(...assignment("-D", text));
  for (const [flag, settings] of Object.entries(SETTINGS_OF_FLAGS)) {
    for (const value of all(flag)) for (const setting of settings) configuration.set(setting, value);
  }
  return {
    inputs: all("input"),
    output: all("output")[0],
    mapper: all("mapper")[0],
    combiner: all("combiner")[0],
    reducer: all("reducer")[0],
    files: [...all("file"), ...all("files").flatMap((list) => list.split(","))],
    cacheFiles: all("cacheFile").flatMap((list) => list.split(",")),
    variables: Object.fromEntries(all("cmdenv").map((text) => assignment("-cmdenv", text))),
    lazyOutput: flags.has("lazyOutput"),
    configuration,
    own,
  };
}
