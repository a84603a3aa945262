// The options that choose records and make fields. `plan.ts` turns them into operators.
import { UsageError } from "../core/errors.ts";
import { commaList, type Many, type Option, type Parsed, parsed, repeated, section, text } from "../core/options.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import { parseDuration } from "../core/units.ts";
import { FORMAT_OPTIONS } from "../formats/options.ts";
import { GREP_OPTIONS } from "./grep.ts";
import { parseCondition } from "./parse-condition.ts";
import type { Extract, NamedExpression, Route } from "./spec.ts";

function parseExtract(written: string, option: string): Extract {
  const [, field, regex] = /^(.+?)~(.+)$/s.exec(written) ?? [];
  const names = regex ? groupNames(compileRegex(option, regex)) : [];
  if (names.length === 0)
    throw new UsageError(`${option} needs a field and named groups, as in 'path~^/(?<area>[a-z]+)', not "${written}"`);
  return { kind: "extract", field, regex, names };
}

function parseRoute(written: string, option: string): Route {
  const [, field, values] = /^(.+?)=(.*)$/s.exec(written) ?? [];
  if (!field) throw new UsageError(`${option} needs a field and its values, as in sex=男,女, not "${written}"`);
  return { field, values: values.split(",") };
}

export function parseNamedExpression(written: string, option: string): NamedExpression {
  const [, name, source] = /^\s*([^=<>!]+?)\s*=(?!=)(.+)$/s.exec(written) ?? [];
  if (!name)
    throw new UsageError(`${option} needs a name and an expression, as in 'kb=bytes / 1024', not "${written}"`);
  return { name, source };
}

function parseOn(written: string): { field: string; key: string } {
  const [, field = written, key = written] = /^(.+?)=(.+)$/s.exec(written) ?? [];
  return { field, key };
}

/** PowerShell hands `a,b` over as one name with a space, and a table of one column needs no such name. */
function columnNames(help: string): Option<Many, string[]> {
  const list = repeated(help, commaList);
  const parted = (names: string[]) => (names.length === 1 ? names[0].split(/ +/) : names);
  return { ...list, parse: (given, flag) => parted(list.parse(given, flag)) };
}

/** A length before now becomes a time here, so that all tasks have the same. They read any other text themselves. */
function parseMoment(written: string, option: string): string {
  const length = /^(\d+(?:\.\d+)? ?(?:[smhdw]|min|(?:second|minute|hour|day|week)s?))(?: ago)?$/.exec(written)?.[1];
  return length ? new Date(Date.now() - parseDuration(option, length)).toISOString() : written;
}

/** Job files take these too. */
export const CHOOSING_OPTIONS = section("Choosing records:", {
  ...GREP_OPTIONS,
  where: repeated("Keep records that meet a condition, such as 'status>=500'; repeat for 'and'", parseCondition),
  since: parsed("Keep records from this time on; 2h is two hours ago", parseMoment),
  until: parsed("Keep records before this time", parseMoment),
});

export const QUERY_OPTIONS = {
  ...CHOOSING_OPTIONS,
  ...section("Making fields:", {
    extract: repeated("'field~REGEX' adds the named groups as fields", parseExtract),
    let: repeated("'name=EXPR' adds a field, computed from the others in JavaScript", parseNamedExpression),
    lookup: text("Add the fields of the matching row of this file; needs --on"),
    on: parsed("The field to match for --lookup; f=g if that file calls it g", parseOn),
    lookupColumns: columnNames("Names for the columns of a --lookup table that has no header"),
  }),
  ...FORMAT_OPTIONS,
  ...section("Output:", {
    route: parsed("'field=a,b' sends a to part 0, b to part 1, the rest to the last", parseRoute),
  }),
};

export type QuerySettings = Parsed<typeof QUERY_OPTIONS>;
