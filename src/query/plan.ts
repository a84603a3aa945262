// Turns a command's options into a query, and works out from that how the input must be read.
import { UsageError } from "../core/errors.ts";
import { reducersOf } from "../engine/task/reducers.ts";
import type { Planning, ProgramSpec, Step } from "../engine/task/step.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import { isCommonField, looseName, statedFormat, withSettings } from "../formats/spec.ts";
import { conjunctsOf, regexesOf, runsJavaScript } from "./condition.ts";
import { grepSettings } from "./grep.ts";
import type { LookupRequest } from "./lookup-file.ts";
import type { QuerySettings } from "./options.ts";
import { fieldsMadeBy, fieldsReadBy, orderOperators } from "./order-operators.ts";
import { detectFormats, oneFormat } from "./plan-formats.ts";
import { TIME_FIELDS, timeFieldsOf } from "./plan-window.ts";
import type { Compute, Lookup, LookupShape, Maker, NamedExpression, Query, RowTest, Where } from "./spec.ts";

export interface QueryPlan extends Pick<ProgramSpec, "files"> {
  query: Query;
  /** The part of the command's step that follows from the query. */
  step: Pick<Step, "formats" | "reducers" | "requiredFields" | "expectedFields" | "light" | "regexes">;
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

/** The table supplies those of the `named` fields that it has a column for. */
async function planLookup(options: QuerySettings, named: string[], planning: Planning): Promise<Lookup[]> {
  const { lookup: file, on, decimal, asIs } = options;
  if (file === undefined && on === undefined) return [];
  if (file === undefined || on === undefined) throw new UsageError("--lookup FILE and --on FIELD go together");
  const reading = { key: on.key, encoding: planning.encoding, asIs };
  const candidates = [...new Set(named)].filter((field) => field !== on.field && !isCommonField(field));
  const request: LookupRequest = { ...reading, file, decimal, candidates };
  const shape = (await planning.describe({ name: "lookup", options: request })) as LookupShape;
  // The key's column says nothing new, and must not take the place of a record's own `id`.
  const columns = shape.names.map((name, cell) => (cell === shape.keyCell ? "" : name));
  const columnOf = (field: string) =>
    columns.includes(field) ? columns.indexOf(field) : columns.map(looseName).indexOf(looseName(field));
  const fields = candidates.map((field): [string, number] => [field, columnOf(field)]).filter(([, cell]) => cell >= 0);
  return [{ ...reading, kind: "lookup", on: on.field, shape, fields }];
}

async function chooseFormats(options: QuerySettings, fields: string[], planning: Planning, unnamed?: FormatId) {
  fields = [...fields, ...(options.unnest ?? [])];
  const isCut = options.separator !== undefined || fields.some((field) => !isCommonField(field));
  const format = statedFormat(options) ?? (isCut ? undefined : unnamed);
  return format ? oneFormat(format, options) : detectFormats(fields, options, planning);
}

/** `fields` are those that the command itself uses. If none needs a record cut up, the format is `unnamedFormat`. */
export async function planQuery(
  options: QuerySettings,
  fields: readonly string[],
  planning: Planning,
  unnamedFormat: FormatId,
): Promise<QueryPlan> {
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
  makers.push(...(await planLookup(options, [...used, ...[...tests, ...makers].flatMap(fieldsReadBy)], planning)));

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
  return {
    query: { inputFields, operators, route },
    files: options.lookup === undefined ? undefined : { lookup: options.lookup },
    step: {
      formats: withSettings(await formatsFor(inputFields), grepSettings(options)),
      reducers,
      requiredFields: named.filter((field) => fields.includes(field)),
      expectedFields: named.filter((field) => !fields.includes(field)),
      regexes: [...extracts.map(({ regex }) => regex), ...conditions.flatMap(regexesOf)],
      light: !isSlow && makers.length === 0,
    },
  };
}
