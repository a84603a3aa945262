// An option is declared once, in a table beside its feature. The command line, the help, the library's types and the
// checks of both all follow from that table. Its keys are the library's names: `splitSize` is the flag `--split-size`.
import { UsageError } from "./errors.ts";
import { parseCount, parseDuration, parseSize } from "./units.ts";
import { suggestion } from "./wording.ts";

/** `Given` is what a caller of the library writes, and `Value` what the code gets. The command line gives text. */
export interface Option<Given = never, Value = unknown> {
  takes: "nothing" | "one" | "many";
  /** One line for `--help`, with any default in brackets. Without it, only the library has the option. */
  help?: string;
  /** The heading that it stands under in the help. */
  section?: string;
  alias?: string;
  /** The flag's name, where it does not follow from the library's. */
  flag?: string;
  /** Throws a UsageError that names `flag`. */
  parse(given: Given, flag: string): Value;
}

export type OptionTable = Record<string, Option>;

export type Given<Table> = { -readonly [Name in keyof Table]?: Table[Name] extends Option<infer G> ? G : never };
export type Parsed<Table> = {
  -readonly [Name in keyof Table]?: Table[Name] extends Option<never, infer V> ? V : never;
};

/** One value, or several. */
export type Many = string | readonly string[];

function checkedText(given: unknown, flag: string): string {
  if (typeof given === "string" || typeof given === "number") return String(given);
  throw new UsageError(`${flag} needs a string`);
}

export function flag(help: string, alias?: string): Option<boolean, boolean> {
  const parse = (given: unknown, name: string) => {
    if (typeof given !== "boolean") throw new UsageError(`${name} needs true or false`);
    return given;
  };
  return { takes: "nothing", help, alias, parse };
}

/** Text that `read` checks, and turns into its value. */
export function parsed<Value>(
  help: string,
  read: (text: string, flag: string) => Value,
  alias?: string,
): Option<string, Value> {
  return { takes: "one", help, alias, parse: (given, name) => read(checkedText(given, name), name) };
}

export function text(help: string, alias?: string): Option<string, string> {
  return parsed(help, (given) => given, alias);
}

export function choice<const Name extends string>(help: string, names: readonly Name[]): Option<Name, Name> {
  return parsed(help, (given, name) => {
    const known = names.find((each) => each === given);
    if (known) return known;
    const wanted = names.length > 1 ? `needs one of ${names.join(", ")}` : `can only be ${names[0]}`;
    throw new UsageError(`${name} ${wanted}, not "${given}".${suggestion(given, names)}`);
  });
}

type Amount = Option<number | string, number>;

export function count(help: string, least: number, most = Infinity, alias?: string): Amount {
  return { takes: "one", help, alias, parse: (given, name) => parseCount(name, given, least, most) };
}

/** In bytes. */
export function size(help: string): Amount {
  return { takes: "one", help, parse: (given, name) => parseSize(name, given) };
}

/** In milliseconds. */
export function duration(help: string): Amount {
  return { takes: "one", help, parse: (given, name) => parseDuration(name, given) };
}

/** An option that can be given several times. `read` makes one item of each text, or a list of them. */
export function repeated<Item>(
  help: string,
  read: (text: string, flag: string) => Item | Item[],
  alias?: string,
): Option<Many, Item[]> {
  const parse = (given: Many, name: string) => [given].flat().flatMap((each) => read(checkedText(each, name), name));
  return { takes: "many", help, alias, parse };
}

export function commaList(list: string, flag: string): string[] {
  const items = list.split(",").map((item) => item.trim());
  if (items.includes("")) throw new UsageError(`${flag} has an empty name in it`);
  return items;
}

function parseAssignment(assignment: string, flag: string): [string, string][] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!name) throw new UsageError(`${flag} needs name=value, not "${assignment}"`);
  return [[name, value]];
}

type Assigned = Record<string, string>;

/** Values by name: each as `name=value`, or all in an object. */
export function assignments(help: string, alias?: string): Option<Many | Assigned, Assigned> {
  const list = repeated(help, parseAssignment, alias);
  const isList = (given: Many | Assigned): given is Many => typeof given !== "object" || Array.isArray(given);
  return { ...list, parse: (given, name) => (isList(given) ? Object.fromEntries(list.parse(given, name)) : given) };
}

/** Something that only a program can give, such as a stream. `expected` describes it for the message. */
export function libraryOnly<Value>(expected: string, holds: (given: Value) => unknown): Option<Value, Value> {
  const parse = (given: Value, name: string) => {
    if (!holds(given)) throw new UsageError(`${name} needs ${expected}`);
    return given;
  };
  return { takes: "one", parse };
}

export function section<Table extends OptionTable>(heading: string, table: Table): Table {
  const entries = Object.entries(table).map(([name, option]) => [name, { ...option, section: heading }]);
  return Object.fromEntries(entries) as Table;
}

/** The option's name on the command line, without the dashes. */
export function flagName(name: string, option: Pick<Option, "flag">): string {
  return option.flag ?? name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/**
 * Checks what was given against the table. Plain JavaScript has no compiler to catch a misspelt name, and a job that
 * passed over one would give a wrong result. `owner` is the call, for that message.
 */
export function parseOptions<Table extends OptionTable>(table: Table, given: object, owner: string): Parsed<Table> {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  const values = entries.map(([name, value]) => {
    if (!Object.hasOwn(table, name))
      throw new UsageError(`${owner} has no option "${name}".${suggestion(name, Object.keys(table))}`);
    const option = table[name];
    return [name, option.parse(value as never, option.help ? `--${flagName(name, option)}` : name)];
  });
  return Object.fromEntries(values);
}

/** Those of the values that belong to the table. */
export function pickOptions<Table extends OptionTable, Values extends object>(
  table: Table,
  values: Values,
): Pick<Values, keyof Table & keyof Values> {
  const entries = Object.entries(values).filter(([name, value]) => Object.hasOwn(table, name) && value !== undefined);
  return Object.fromEntries(entries) as Pick<Values, keyof Table & keyof Values>;
}
