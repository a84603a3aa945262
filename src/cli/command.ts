import parseArguments from "yargs-parser";
import { UsageError } from "../core/errors.ts";
import { flag, flagName, type Option, type OptionTable, type Parsed, parseOptions } from "../core/options.ts";
import { suggestion } from "../core/wording.ts";

export interface Command<Table extends OptionTable = OptionTable> {
  name: string;
  describe: string;
  /** Opens with examples. */
  help: string;
  options: Table;
  /** `words` are the arguments that are no options, and `afterDashes` those that follow `--`. */
  run(options: Parsed<Table>, words: string[], afterDashes: string[]): Promise<void>;
}

/** An option as the command line has it. `name` is the library's. */
export type Flag = Option & { name: string; flag: string };

export function flagsOf(options: OptionTable): Flag[] {
  return Object.entries(options).flatMap(([name, option]) =>
    option.help ? { ...option, name, flag: flagName(name, option) } : [],
  );
}

const CONFIGURATION = {
  "boolean-negation": false,
  "dot-notation": false,
  "nargs-eats-options": true,
  "parse-numbers": false,
  "parse-positional-numbers": false,
  "populate--": true,
};

const dashed = (name: string) => (name.length > 1 ? `--${name}` : `-${name}`);

/** The parser would read `-Dname=value` as a row of one-letter flags. */
function spelledOut(args: string[], flags: Flag[]): string[] {
  const valued = flags.flatMap(({ takes, alias }) => (takes !== "nothing" && alias ? `-${alias}` : []));
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.flatMap((arg, index) =>
    index < end && valued.includes(arg.slice(0, 2)) && /^..[^=]/.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg,
  );
}

/**
 * Parses with yargs' own parser. The rest of yargs takes as long to load as a small job takes to run, so it is
 * loaded only for help and completion. Returns nothing if help is asked for.
 */
export function parseCommand(command: Command, args: string[]): Parameters<Command["run"]> | undefined {
  const flags = flagsOf({ ...command.options, help: flag("Show help", "h") });
  const valued = flags.filter(({ takes }) => takes !== "nothing").map((each) => each.flag);
  const { argv, aliases, error } = parseArguments.detailed(spelledOut(args, flags), {
    string: valued,
    boolean: flags.filter(({ takes }) => takes === "nothing").map((each) => each.flag),
    narg: Object.fromEntries(valued.map((name) => [name, 1])),
    alias: Object.fromEntries(flags.flatMap((each) => (each.alias ? [[each.flag, each.alias]] : []))),
    configuration: CONFIGURATION,
  });
  if (argv.help) return undefined;

  const { _: words, "--": afterDashes = [], ...values } = argv;
  const known = flags.flatMap((each) => [each.flag, ...(aliases[each.flag] ?? [])]);
  const unknown = Object.keys(values).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const names = flags.map((each) => dashed(each.flag));
    throw new UsageError(`there is no option ${dashed(unknown)}.${suggestion(dashed(unknown), names)}`);
  }
  if (error) throw new UsageError(`the option ${dashed(error.message.split(": ").at(-1)!)} needs a value`);
  for (const { flag: name, takes } of flags) {
    // A value may begin with a dash, but one that is an option means that the value was forgotten.
    const swallowed = [values[name]].flat().find((value) => known.some((option) => dashed(option) === value));
    if (swallowed) throw new UsageError(`the option ${dashed(name)} needs a value before ${swallowed}`);
    if (takes !== "many" && Array.isArray(values[name])) throw new UsageError(`${dashed(name)} can be given only once`);
  }
  const given = Object.fromEntries(flags.map((each) => [each.name, values[each.flag]]));
  return [parseOptions(command.options, given, command.name), words.map(String), afterDashes.map(String)];
}
