// The options that choose records and make fields. `plan.ts` turns them into operators.
import { UsageError } from "../core/errors.ts";
import { type Parsed, parsed, repeated, section, text } from "../core/options.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import { FORMAT_OPTIONS } from "../formats/options.ts";
import { parseCondition } from "./condition.ts";
import { GREP_OPTIONS } from "./grep.ts";
import type { Extract, Route } from "./spec.ts";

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

export const QUERY_OPTIONS = {
  ...section("Choosing records:", {
    ...GREP_OPTIONS,
    extract: repeated("'field~REGEX' adds the named groups as fields", parseExtract),
    lookup: text("A small table whose columns are added to each record"),
    on: text("The field that --lookup goes by"),
    where: repeated("Keep records that meet it: = != < <= > >= ~ !~; repeat for 'and'", parseCondition),
    route: parsed("'field=a,b' sends a to part 0, b to part 1, the rest to the last", parseRoute),
  }),
  ...FORMAT_OPTIONS,
};

export type QuerySettings = Parsed<typeof QUERY_OPTIONS>;
