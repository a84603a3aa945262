// Turns a command's options into a query, and works out from that how the input must be read.
import { UsageError } from "../core/errors.ts";
import { reducersOf } from "../engine/task/reducers.ts";
import type { Planning, ProgramSpec, Step } from "../engine/task/step.ts";
import { detectFormat } from "../formats/detect.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import { forAllInputs, isCommonField, looseName, readSpec, statedFormat } from "../formats/spec.ts";
import { fieldsOf, runsJavaScript } from "./condition.ts";
import { withGrep } from "./grep.ts";
import type { QuerySettings } from "./options.ts";
import type { Lookup, LookupShape, Query, Where } from "./spec.ts";

export interface QueryPlan extends Pick<ProgramSpec, "files"> {
  query: Query;
  /** The part of the command's step that follows from the query. */
  step: Pick<Step, "formats" | "reducers" | "requiredFields" | "expectedFields" | "light">;
}

/** The table supplies those of the `needed` fields that it has a column for. */
async function planLookup(file: string, on: string, needed: Set<string>, planning: Planning): Promise<Lookup> {
  const { encoding } = planning;
  const shape = (await planning.describe({ name: "lookup", options: { file, on, encoding } })) as LookupShape;
  const columns = shape.names.with(shape.keyCell, "");
  const columnOf = (field: string) =>
    columns.includes(field) ? columns.indexOf(field) : columns.map(looseName).indexOf(looseName(field));
  const supplied = [...needed].filter((field) => columnOf(field) >= 0);
  return { kind: "lookup", on, encoding, shape, fields: supplied.map((field) => [field, columnOf(field)]) };
}

async function chooseFormat(options: QuerySettings, fields: string[], planning: Planning, unnamedFormat: FormatId) {
  const isCut = options.separator !== undefined || fields.some((field) => !isCommonField(field));
  const format = statedFormat(options) ?? (isCut ? undefined : unnamedFormat);
  if (format) return format;
  const { name, text } = await planning.head();
  return detectFormat(name, text, fields, options);
}

/** `fields` are those that the command itself uses. If none needs a record cut up, the format is `unnamedFormat`. */
export async function planQuery(
  options: QuerySettings,
  fields: readonly string[],
  planning: Planning,
  unnamedFormat: FormatId,
): Promise<QueryPlan> {
  const { extract: extracts = [], where: conditions = [], route } = options;
  const reducers = route ? route.values.length + 1 : reducersOf(planning);
  if (reducers !== (planning.reducers ?? reducers))
    throw new UsageError(`this --route makes ${reducers} parts, so leave out --reducers`);
  if ((options.lookup === undefined) !== (options.on === undefined))
    throw new UsageError("--lookup FILE and --on FIELD go together");

  // From the last operator back to the first, each takes away the fields that it makes and adds those that it needs.
  const needed = new Set([...fields, ...conditions.flatMap(fieldsOf), ...(route ? [route.field] : [])]);
  const lookups = options.lookup === undefined ? [] : [await planLookup(options.lookup, options.on!, needed, planning)];
  for (const lookup of lookups) {
    for (const [field] of lookup.fields) needed.delete(field);
    needed.add(lookup.on);
  }
  for (const { field, names } of extracts.toReversed()) {
    for (const name of names) needed.delete(name);
    needed.add(field);
  }

  const inputFields = [...needed];
  const format = await chooseFormat(options, inputFields, planning, unnamedFormat);
  const filters = conditions.map((condition): Where => ({ kind: "where", condition }));
  const isSlow = FORMATS[format].runsJavaScript || options.recordStart || conditions.some(runsJavaScript);
  return {
    query: { inputFields, operators: [...extracts, ...lookups, ...filters], route },
    files: options.lookup === undefined ? undefined : { lookup: options.lookup },
    step: {
      formats: forAllInputs(await withGrep(readSpec(format, options), options)),
      reducers,
      requiredFields: inputFields.filter((field) => fields.includes(field)),
      expectedFields: inputFields.filter((field) => !fields.includes(field)),
      light: !isSlow && lookups.length + extracts.length === 0,
    },
  };
}
