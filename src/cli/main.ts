#!/usr/bin/env node
// The command. Errors become text and an exit status here alone.
import yargs from "yargs";
import manifest from "../../package.json" with { type: "json" };
import { JobDefinitionError, toFailure, UsageError } from "../core/errors.ts";
import { printable, suggestion } from "../core/wording.ts";
import { SubmitError } from "../streaming/submit-error.ts";
import { benchCommand } from "./bench.ts";
import { dedupeCommand } from "./dedupe.ts";
import { generateCommand } from "./generate.ts";
import { groupCommand } from "./group.ts";
import { createLogger } from "./log.ts";
import { peekCommand } from "./peek.ts";
import { runCommand } from "./run.ts";
import { sortCommand } from "./sort.ts";
import { wordcountCommand } from "./wordcount.ts";

/** Listed for help and completion. Its flags are Hadoop's, which yargs can't read, so `main` runs it directly. */
const streamingCommand = {
  command: "streaming",
  describe: "Run a Hadoop Streaming job, in any language",
  handler() {},
};

const COMMANDS = [
  groupCommand,
  peekCommand,
  sortCommand,
  dedupeCommand,
  wordcountCommand,
  runCommand,
  streamingCommand,
  generateCommand,
  benchCommand,
];

const HELP = `Examples:
  mapfold peek access.log
  mapfold group --by path --agg count,sum:bytes --top 10 access.log*
  mapfold run job.ts -o out people.csv

Usage: mapfold COMMAND [options] [inputs]
Each command has its own examples: mapfold COMMAND --help`;

/** yargs would read `-Dname=value` as a row of one-letter flags. */
function spelledOut(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.flatMap((arg, index) =>
    index < end && /^-[DRj][^-=]/.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg,
  );
}

async function main(args: string[]): Promise<void> {
  if (isStreaming) return (await import("./streaming.ts")).runStreaming(args.slice(1));
  const parser = yargs(spelledOut(args))
    .scriptName("mapfold")
    .locale("en")
    .version(manifest.version)
    .alias("help", "h")
    .usage(HELP)
    .wrap(Math.min(110, process.stdout.columns || 110))
    .parserConfiguration({
      "boolean-negation": false,
      "dot-notation": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "populate--": true,
    })
    .strictOptions()
    .exitProcess(false)
    .completion("completion", "Print a script for shell completion")
    .fail((message, error) => {
      if (error && error.name !== "YError") throw error;
      const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
      if (unknown === undefined)
        throw new UsageError(message.replace(/^Not enough arguments following: (.*)/, "the option $1 needs a value"));
      const known = Object.keys((parser as unknown as { getOptions(): { key: object } }).getOptions().key);
      const dashed = (name: string) => (name.length > 1 ? `--${name}` : `-${name}`);
      throw new UsageError(`there is no option ${dashed(unknown)}.${suggestion(dashed(unknown), known.map(dashed))}`);
    });
  const names = COMMANDS.map(({ command }) => String(command).split(" ")[0]);
  if (args.length > 0 && !args[0].startsWith("-") && ![...names, "completion", "help"].includes(args[0])) {
    throw new UsageError(
      `there is no command "${args[0]}".${suggestion(args[0], names)}\nCommands: ${names.join(", ")}`,
    );
  }
  for (const command of COMMANDS) parser.command(command as typeof groupCommand);
  await parser.demandCommand(1, `name a command: ${names.join(", ")}\nFor examples: mapfold --help`).parseAsync();
}

const args = process.argv.slice(2);
const isStreaming = args[0] === streamingCommand.command;
// A closed stderr must not turn into a crash.
process.stderr.on("error", () => {});
main(args).catch(async (error) => {
  const { name, message } = toFailure(error);
  if (isStreaming) process.exitCode = error instanceof SubmitError ? error.status : 1;
  else process.exitCode = error instanceof UsageError || error instanceof JobDefinitionError ? 2 : 1;
  if (args.includes("--log-json"))
    (await createLogger("error", true)).error({ error: name, record: error.record }, message);
  else process.stderr.write(`mapfold: ${printable(message)}\n${isStreaming ? "Streaming Command Failed!\n" : ""}`);
});
