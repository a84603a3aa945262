import parseArguments from "yargs-parser";
import { UsageError } from "../core/errors.ts";
import { suggestion } from "../core/wording.ts";
import type { OptionTable } from "./options.ts";

/** The parsed options, under their camel-case names. Each value is checked by whoever uses it. */
export type Arguments = Record<string, any>;

export interface Command {
  name: string;
  describe: string;
  /** Opens with examples. */
  help: string;
  options: OptionTable;
  /** `words` are the arguments that are no options, and `afterDashes` those that follow `--`. */
  run(argv: Arguments, words: string[], afterDashes: string[]): Promise<void>;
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
function spelledOut(args: string[], options: OptionTable): string[] {
  const valued = Object.values(options).flatMap(({ type, alias }) => (type === "string" && alias ? `-${alias}` : []));
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.flatMap((arg, index) =>
    index < end && valued.includes(arg.slice(0, 2)) && /^..[^=]/.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg,
  );
}

/**
 * Parses with yargs' own parser. The rest of yargs takes as long to load as a small job takes to run, so it is
 * loaded only for help and completion. Returns nothing if help is asked for.
 */
export function parseCommand({ options }: Command, args: string[]): Parameters<Command["run"]> | undefined {
  const table = Object.entries<OptionTable[string]>({ ...options, help: { type: "boolean", alias: "h" } });
  const namesOf = (wanted: string) => table.flatMap(([name, { type }]) => (type === wanted ? name : []));
  const { argv, aliases, error } = parseArguments.detailed(spelledOut(args, options), {
    string: namesOf("string"),
    boolean: namesOf("boolean"),
    narg: Object.fromEntries(namesOf("string").map((name) => [name, 1])),
    alias: Object.fromEntries(table.flatMap(([name, { alias }]) => (alias ? [[name, alias as string]] : []))),
    configuration: CONFIGURATION,
  });
  if (argv.help) return undefined;

  const { _: words, "--": afterDashes = [], ...values } = argv;
  const known = table.flatMap(([name]) => [name, ...(aliases[name] ?? [])]);
  const unknown = Object.keys(values).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(
      `there is no option ${dashed(unknown)}.${suggestion(
        dashed(unknown),
        table.map(([name]) => dashed(name)),
      )}`,
    );
  }
  if (error) throw new UsageError(`the option ${dashed(error.message.split(": ").at(-1)!)} needs a value`);
  for (const [name, { repeats }] of table) {
    // A value may begin with a dash, but one that is an option means that the value was forgotten.
    const swallowed = [values[name]].flat().find((value) => known.some((option) => dashed(option) === value));
    if (swallowed) throw new UsageError(`the option ${dashed(name)} needs a value before ${swallowed}`);
    if (!repeats && Array.isArray(values[name])) throw new UsageError(`${dashed(name)} can be given only once`);
  }
  return [values, words.map(String), afterDashes.map(String)];
}
