import yargs from "yargs";
import { VERSION } from "../core/version.ts";
import { type Command, flagsOf } from "./command.ts";

const MAX_COLUMNS = 110;

const HELP = `Examples:
  mapfold peek access.log
  mapfold patterns app.log
  mapfold group --by path --agg count,sum:bytes --top 10 access.log*
  mapfold run job.ts -o out people.csv

Usage: mapfold COMMAND [options] [inputs]
For examples and options, with their defaults in [brackets]: mapfold COMMAND --help`;

/** Answers --help, --version, and the requests of shell completion. */
export async function explain(commands: Omit<Command, "run">[], args: string[]): Promise<void> {
  const parser = yargs(args)
    .scriptName("mapfold")
    .locale("en")
    .version(VERSION)
    .alias("help", "h")
    .usage(HELP)
    .wrap(Math.min(MAX_COLUMNS, process.stdout.columns || MAX_COLUMNS))
    .parserConfiguration({ "boolean-negation": false })
    .exitProcess(false);
  // Nearly all are strings, since each is parsed where it is used. yargs' types lack this method.
  (parser as unknown as { usageConfiguration(configuration: object): void }).usageConfiguration({ "hide-types": true });
  for (const { name, describe, help, options } of commands) {
    const entries = flagsOf(options).map(({ flag, takes, alias, ...option }) => {
      const kind = takes === "nothing" ? { type: "boolean" } : { type: "string", requiresArg: true };
      return [flag, { ...kind, alias, describe: option.help, group: option.section ?? `Options of ${name}:` }];
    });
    parser.command(name, describe, (command) => command.usage(help).options(Object.fromEntries(entries)));
  }
  await parser.completion("completion", "Print a script for shell completion").parseAsync();
}
