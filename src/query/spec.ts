import { UsageError } from "../core/errors.ts";
// --extract, --lookup, --where and --route, which group, sort and dedupe share.
import { type Parsed, parsed, repeated, section, text } from "../core/options.ts";
import { compileRegex, groupNames } from "../core/regex.ts";
import { reducersOf } from "../engine/task/reducers.ts";
import type { Planning, Step } from "../engine/task/step.ts";
import { detectFormat } from "../formats/detect.ts";
import { FORMAT_OPTIONS } from "../formats/options.ts";
import { FORMATS } from "../formats/registry.ts";
import { isCommonField, looseName, type ReadSpec, readSpec, statedFormat } from "../formats/spec.ts";

export const QUERY_OPTIONS = {
  ...section("Choosing records:", {
    extract: repeated("'field~REGEX' adds the named groups as fields", parseExtract),
    lookup: text("A small table whose columns are added to each record"),
    on: text("The field that --lookup goes by"),
    where: repeated("Keep records that meet it: = != < <= > >= ~ !~; repeat for 'and'", (given, flag) =>
      parseCondition(flag, given),
    ),
    route: parsed("'field=a,b' sends a to part 0, b to part 1, the rest to the last", parseRoute),
  }),
  ...FORMAT_OPTIONS,
};

export type RefineOptions = Parsed<typeof QUERY_OPTIONS>;

export interface Condition {
  field: string;
  operator: "=" | "!=" | "<" | "<=" | ">" | ">=" | "~" | "!~";
  operand: string;
}

export interface LookupFile {
  file: string;
  on: string;
  encoding?: string;
}

export interface LookupShape {
  names: readonly string[];
  keyCell: number;
  rowCount: number;
  /** For each column. */
  textBytes: number[];
}

/** The table itself is the program's file "lookup". */
export interface LookupSpec extends Omit<LookupFile, "file"> {
  shape: LookupShape;
  /** Each field that the table supplies, and the number of its column there. */
  fields: [string, number][];
}

export interface RefineSpec {
  /** What the scanner must read. */
  inputFields: string[];
  extracts: { field: string; regex: string }[];
  lookup?: LookupSpec;
  where: Condition[];
  route?: { field: string; values: string[] };
}

export function parseCondition(option: string, text: string): Condition {
  const match = /^(.+?)(\s*)(!=|!~|<=|>=|==?|<|>|~)(.*)$/s.exec(text);
  if (!match) {
    throw new UsageError(
      `${option} needs a condition such as 'status>=500', not "${text}"\nThe operators are = != < <= > >= ~ !~. Quote it for the shell.`,
    );
  }
  const [, field, spaces, operator, rest] = match;
  const operand = spaces ? rest.trimStart() : rest;
  if (operator.endsWith("~")) compileRegex(option, operand);
  return { field: field.trim(), operator: operator === "==" ? "=" : (operator as Condition["operator"]), operand };
}

export function usesRegex({ operator }: Condition): boolean {
  return operator.endsWith("~");
}

function parseExtract(text: string): { field: string; regex: string; names: string[] } {
  const [, field, regex] = /^(.+?)~(.+)$/s.exec(text) ?? [];
  const names = regex ? groupNames(compileRegex("--extract", regex)) : [];
  if (names.length === 0)
    throw new UsageError(`--extract needs a field and named groups, as in 'path~^/(?<area>[a-z]+)', not "${text}"`);
  return { field, regex, names };
}

function parseRoute(text: string): RefineSpec["route"] {
  const [, field, values] = /^(.+?)=(.*)$/s.exec(text) ?? [];
  if (!field) throw new UsageError(`--route needs a field and its values, as in sex=男,女, not "${text}"`);
  return { field, values: values.split(",") };
}

export interface RefinePlan {
  files: Record<string, string>;
  spec: RefineSpec;
  read: ReadSpec;
  reducers: number;
  /** The input's fields that the command itself uses, and those that only choose records. */
  watched: Pick<Step, "requiredFields" | "expectedFields">;
  /** No step runs in TypeScript for each record. */
  light: boolean;
}

/** `fields` are those that the command itself uses. If none needs a record cut up, the format is `unnamedFormat`. */
export async function planRefining(
  options: RefineOptions,
  fields: readonly string[],
  planning: Planning,
  unnamedFormat: ReadSpec["format"],
): Promise<RefinePlan> {
  const { extract: extracts = [], where = [], route } = options;
  const reducers = route ? route.values.length + 1 : reducersOf(planning);
  if (reducers !== (planning.reducers ?? reducers))
    throw new UsageError(`this --route makes ${reducers} parts, so leave out --reducers`);
  if ((options.lookup === undefined) !== (options.on === undefined))
    throw new UsageError("--lookup FILE and --on FIELD go together");

  // From the last step back to the first, each takes away the fields that it makes and adds those that it needs.
  const needed = new Set([...fields, ...where.map(({ field }) => field), ...(route ? [route.field] : [])]);
  let lookup: RefineSpec["lookup"];
  if (options.lookup !== undefined) {
    const table = { file: options.lookup, on: options.on!, encoding: planning.encoding };
    const shape = (await planning.describe({ name: "lookup", options: table })) as LookupShape;
    const columns = shape.names.with(shape.keyCell, "");
    const columnOf = (field: string) =>
      columns.includes(field) ? columns.indexOf(field) : columns.map(looseName).indexOf(looseName(field));
    const supplied = [...needed].filter((field) => columnOf(field) >= 0);
    lookup = {
      on: table.on,
      encoding: table.encoding,
      shape,
      fields: supplied.map((field) => [field, columnOf(field)]),
    };
    for (const field of supplied) needed.delete(field);
    needed.add(table.on);
  }
  for (const { field, names } of extracts.toReversed()) {
    for (const name of names) needed.delete(name);
    needed.add(field);
  }

  const inputFields = [...needed];
  const isCut = options.separator !== undefined || inputFields.some((field) => !isCommonField(field));
  let format = statedFormat(options) ?? (isCut ? undefined : unnamedFormat);
  if (!format) {
    const { name, text } = await planning.head();
    format = detectFormat(name, text, inputFields, options);
  }
  const runsRegex = FORMATS[format].runsJavaScript || options.recordStart || where.some(usesRegex);
  return {
    spec: { inputFields, extracts, lookup, where, route },
    files: options.lookup === undefined ? {} : { lookup: options.lookup },
    read: readSpec(format, options),
    reducers,
    watched: {
      requiredFields: inputFields.filter((field) => fields.includes(field)),
      expectedFields: inputFields.filter((field) => !fields.includes(field)),
    },
    light: !runsRegex && !lookup && extracts.length === 0,
  };
}
