// Turns a command's options into a query, and works out from that how the input must be read.
import { UsageError } from "../core/errors.ts";
import { reducersOf } from "../engine/task/reducers.ts";
import type { Planning, ProgramSpec, Step } from "../engine/task/step.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import { type InputFormats, isCommonField, statedFormat, TIME_FIELDS, withSettings } from "../formats/spec.ts";
import { conjunctsOf, regexesOf, runsJavaScript } from "./condition.ts";
import { grepSettings } from "./grep.ts";
import type { QuerySettings } from "./options.ts";
import { fieldsMadeBy, fieldsReadBy, orderOperators } from "./order-operators.ts";
import { detectFormats, oneFormat } from "./plan-formats.ts";
import { timeFieldsOf } from "./plan-window.ts";
import { partFields } from "./spaced-lists.ts";
import type { Compute, Maker, NamedExpression, Query, RowTest, Where } from "./spec.ts";

export interface QueryPlanning extends Planning {
  /** Rows are wanted before the input has ended, or the job may stop long before that. */
  wantsEarlyRows?: boolean;
  /** Checks the formats of the inputs, and changes them as the command needs. */
  adaptFormats?(formats: InputFormats): InputFormats;
}

export interface QueryPlan extends Pick<ProgramSpec, "files"> {
  query: Query;
  /** The part of the command's step that follows from the query. */
  step: Pick<
    Step,
    "formats" | "reducers" | "requiredFields" | "expectedFields" | "light" | "regexes" | "heldBytes" | "timeWindow"
  >;
}

/** The parser of JavaScript is loaded only if there is an expression. */
export async function planExpressions(
  written: readonly NamedExpression[],
  option: string,
  numberFields: readonly string[] = [],
): Promise<Compute[]> {
  if (written.length === 0) return [];
  const twice = written.find(({ name }, index) => written.findIndex((other) => other.name === name) < index);
  if (twice) throw new UsageError(`${option} makes ${twice.name} twice`);
  const { compileExpression } = await import("./compile-expression.ts");
  return written.map((expression) => compileExpression(expression, option, numberFields));
}

/** The planner of lookups is loaded only if there is one. */
async function planLookup(options: QuerySettings, named: string[], planning: QueryPlanning) {
  const { lookup: file, on, lookupColumns } = options;
  if (file === undefined && lookupColumns) throw new UsageError("--lookup-columns goes with --lookup FILE");
  if (file === undefined && on === undefined) return undefined;
  if (file === undefined || on === undefined) throw new UsageError("--lookup FILE and --on FIELD go together");
  return (await import("./lookup/plan.ts")).planTable({ ...options, lookup: file, on }, named, planning);
}

async function chooseFormats(options: QuerySettings, fields: string[], planning: Planning, unnamed?: FormatId) {
  fields = [...fields, ...(options.unnest ?? [])];
  const isCut = options.separator !== undefined || fields.some((field) => !isCommonField(field));
  const format = statedFormat(options) ?? (isCut ? undefined : unnamed);
  return format ? oneFormat(format, options, planning) : detectFormats(fields, options, planning);
}

/** `fields` are those that the command itself uses. If none needs a record cut up, the format is `unnamedFormat`, if that is given. */
export async function planQuery(
  options: QuerySettings,
  fields: readonly string[],
  planning: QueryPlanning,
  unnamedFormat: FormatId | undefined,
): Promise<QueryPlan> {
  if (options.unnest) options = { ...options, unnest: await partFields(options.unnest, options, planning) };
  const { extract: extracts = [], where: conditions = [], since, until, route } = options;
  const reducers = route ? route.values.length + 1 : reducersOf(planning);
  if (reducers !== (planning.reducers ?? reducers))
    throw new UsageError(`this --route makes ${reducers} parts, so leave out --reducers`);

  const tests: RowTest[] = conditions.flatMap(conjunctsOf).map((condition): Where => ({ kind: "where", condition }));
  const makers: Maker[] = [...extracts, ...(await planExpressions(options.let ?? [], "--let"))];
  const made = makers.flatMap(fieldsMadeBy);
  const common = made.find(isCommonField);
  if (common) throw new UsageError(`${common} always comes from the input, so give the new field another name`);
  const used = [...fields, ...(route ? [route.field] : [])];
  const lookup = await planLookup(options, [...used, ...[...tests, ...makers].flatMap(fieldsReadBy)], planning);
  if (lookup) makers.push(lookup.operator);

  const hasWindow = since !== undefined || until !== undefined;
  const madeTime = hasWindow ? TIME_FIELDS.find((field) => made.includes(field)) : undefined;
  const readsTime = hasWindow && madeTime === undefined;
  const named = orderOperators(makers, tests, used).inputFields;
  const { kinds, formatsFor } = await chooseFormats(options, named, planning, readsTime ? undefined : unnamedFormat);
  if (madeTime) tests.unshift({ kind: "window", name: madeTime, fields: [madeTime], since, until });
  const { operators, inputFields } = orderOperators(makers, tests, used);
  if (readsTime) {
    // This comes before a lookup, whose table may have times of its own.
    const time = await timeFieldsOf(kinds, planning);
    operators.unshift({ kind: "window", ...time, since, until });
    inputFields.push(...time.fields.filter((field) => !inputFields.includes(field)));
  }
  const isSlow =
    kinds.some(({ spec }) => FORMATS[spec.format].runsJavaScript) ||
    options.recordStart ||
    conditions.some(runsJavaScript);
  const formats = withSettings(await formatsFor(inputFields), grepSettings(options));
  const query = { inputFields, operators, route };
  const step = {
    formats: planning.adaptFormats?.(formats) ?? formats,
    reducers,
    requiredFields: named.filter((field) => fields.includes(field)),
    expectedFields: named.filter((field) => !fields.includes(field)),
    regexes: [...extracts.map(({ regex }) => regex), ...conditions.flatMap(regexesOf)],
    timeWindow: operators.find((operator) => operator.kind === "window"),
    light: !isSlow && makers.length === 0,
  };
  return lookup ? lookup.finish({ query, step }) : { query, step };
}
