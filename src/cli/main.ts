// The command. Errors become text and an exit status here alone.
import { JobDefinitionError, toFailure, UsageError } from "../core/errors.ts";
import { printable, suggestion } from "../core/wording.ts";
import { SubmitError } from "../programs/streaming/submit-error.ts";
import { benchCommand } from "./bench.ts";
import { type Command, parseCommand } from "./command.ts";
import { dedupeCommand } from "./dedupe.ts";
import { filterCommand } from "./filter.ts";
import { generateCommand } from "./generate.ts";
import { groupCommand } from "./group.ts";
import { hadoopEnvCommand } from "./hadoop-env.ts";
import { createLogger } from "./log.ts";
import { patternsCommand } from "./patterns.ts";
import { peekCommand } from "./peek.ts";
import { runCommand } from "./run.ts";
import { sortCommand } from "./sort.ts";
import { wordcountCommand } from "./wordcount.ts";

/** In the order of the help. */
const COMMANDS: Command[] = [
  peekCommand,
  patternsCommand,
  groupCommand,
  filterCommand,
  sortCommand,
  dedupeCommand,
  wordcountCommand,
  runCommand,
  generateCommand,
  benchCommand,
  hadoopEnvCommand,
];
/** Their flags are Hadoop's, which they read themselves. */
const HADOOP_COMMANDS = [
  { name: "hadoop", describe: "Stand in for the hadoop, hdfs and mapred commands", help: "", options: {} },
  { name: "streaming", describe: "Run a Hadoop Streaming job, in any language", help: "", options: {} },
];
const QUESTIONS = ["help", "--help", "-h", "--version", "completion", "--get-yargs-completions"];

async function explain(args: string[]): Promise<void> {
  return (await import("./help.ts")).explain([...COMMANDS, ...HADOOP_COMMANDS], args);
}

/** A streaming job fails as it does on Hadoop. */
let isStreaming = false;

async function stream(args: string[], asHadoop: boolean): Promise<void> {
  isStreaming = true;
  return (await import("./streaming.ts")).runStreaming(args, asHadoop);
}

async function main([name, ...rest]: string[]): Promise<void> {
  if (name === "streaming") return stream(rest, false);
  if (name === "hadoop") return (await import("./hadoop.ts")).runHadoop(rest, (job) => stream(job, true));
  if (name === "help" && rest.length > 0) return main([rest[0], "--help"]);
  if (name === "completion" && rest.length > 0) return explain(["--help"]);
  if (QUESTIONS.includes(name)) return explain([name, ...rest]);
  const command = COMMANDS.find((known) => known.name === name);
  if (!command) {
    const names = [...COMMANDS, ...HADOOP_COMMANDS].map((known) => known.name);
    const problem =
      !name || name.startsWith("-")
        ? "name a command first."
        : `there is no command "${name}".${suggestion(name, names)}`;
    throw new UsageError(`${problem}\nCommands: ${names.join(", ")}. For examples: mapfold --help`);
  }
  const parsed = parseCommand(command, rest);
  return parsed ? command.run(...parsed) : explain([name, "--help"]);
}

const args = process.argv.slice(2);
// A closed stderr must not turn into a crash.
process.stderr.on("error", () => {});
main(args).catch(async (error) => {
  const { name, message } = toFailure(error);
  if (error instanceof SubmitError) process.exitCode = error.status;
  else if (isStreaming) process.exitCode = 1;
  else process.exitCode = error instanceof UsageError || error instanceof JobDefinitionError ? 2 : 1;
  if (args.includes("--log-json"))
    (await createLogger("error", true)).error({ error: name, record: error.record }, message);
  else process.stderr.write(`mapfold: ${printable(message)}\n${isStreaming ? "Streaming Command Failed!\n" : ""}`);
});
