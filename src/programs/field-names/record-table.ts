// How whole records go into a file of `--to` that is a table: each field of the input becomes a column.
import { UsageError } from "../../core/errors.ts";
import type { Planning } from "../../engine/task/step.ts";
import { type FormatName, FORMATS } from "../../formats/registry.ts";
import {
  type InputFormats,
  isCommonField,
  isPosition,
  RECORD_FIELD,
  statedFormat,
  withSettings,
} from "../../formats/spec.ts";
import type { QuerySettings } from "../../query/options.ts";
import { orderOperators } from "../../query/order-operators.ts";
import { detectFormats, oneFormat } from "../../query/plan-formats.ts";
import { planExpressions } from "../../query/plan.ts";
import type { Where } from "../../query/spec.ts";
import { type FieldNames, findFieldNames } from "./plan.ts";

export interface RecordTable {
  columns: string[];
  /** The field that each column is read from. */
  fields: string[];
  /** With what it takes to read them. */
  options: QuerySettings;
  adaptFormats(formats: InputFormats): InputFormats;
}

export interface RecordUse {
  /** The fields that the command names. */
  named: string[];
  /** It adds a cell to each record. */
  addsCell?: boolean;
  /** It may be done long before its input ends. */
  stopsEarly?: boolean;
}

/** Lets each table give the found fields that it has. */
function withFoundFields(
  formats: InputFormats,
  { names: foundFields, isGuess }: FieldNames,
  namedFields: string[],
): InputFormats {
  const changed = withSettings(formats, { namedFields, foundFields, guessedFields: isGuess ? foundFields : undefined });
  for (const { spec } of changed) spec.lacks &&= spec.lacks.filter((field) => !foundFields.includes(field));
  return changed;
}

/** The fields that the options surely take from the input. With `--lookup`, any but its key may be the table's. */
async function fieldsReadFor(options: QuerySettings, named: string[]): Promise<string[]> {
  const { where = [], extract = [], route, on } = options;
  const makers = [...extract, ...(await planExpressions(options.let ?? [], "--let"))];
  if (on) return orderOperators(makers, [], [on.field]).inputFields;
  const tests = where.map((condition): Where => ({ kind: "where", condition }));
  return orderOperators(makers, tests, route ? [...named, route.field] : named).inputFields;
}

/** Nothing for records without fields. Records that suit the file as they are give their format. */
export async function planRecordTable(
  options: QuerySettings,
  { named, addsCell, stopsEarly }: RecordUse,
  planning: Planning,
): Promise<RecordTable | "json" | "jsonl" | undefined> {
  const stated = statedFormat(options);
  const read = await fieldsReadFor(options, named);
  const namedFields = options.noHeader ? [] : read.filter((field) => !isCommonField(field) && !isPosition(field));
  const fields = [...named, ...namedFields, ...(options.unnest ?? [])];
  const chosen = stated ? oneFormat(stated, options, planning) : await detectFormats(fields, options, planning);
  const formats = chosen.kinds.map(({ spec }) => FORMATS[spec.format]);
  if (stated !== "kv" && formats.some(({ isUnstructured }) => isUnstructured)) return undefined;
  const isJson = planning.outputFormat === "jsonl" && formats.every(({ hasJsonValues }) => hasJsonValues);
  if (isJson && !addsCell) return chosen.kinds.some(({ spec }) => spec.format === "json") ? "json" : "jsonl";
  if (stopsEarly && planning.inputs.some(({ access }) => access === "pipe"))
    throw new UsageError(
      "--to would read all of the pipe to find its columns, despite --limit\nName them with --fields.",
    );

  const scansAll = !stopsEarly && !options.grep?.length && !options.unnest?.length && !planning.isCached;
  // A wrong guess wastes the map phase, which is nearly all the work for any file but Parquet.
  const mayGuess = Boolean(planning.mayGuess) && scansAll && planning.outputFormat === "parquet";
  const found = await findFieldNames(chosen, namedFields, planning, mayGuess);
  const asDetected = { ...options, format: chosen.kinds[0].spec.format as FormatName };
  if (found.names.length === 0) {
    // JSON without any field may be all bad records, which must not pass as plain lines.
    if (formats.length > 1 || !formats[0].hasJsonValues) return undefined;
    return { columns: ["record"], fields: [RECORD_FIELD], options: asDetected, adaptFormats: (planned) => planned };
  }
  const columns = found.names.map((field) => (isCommonField(field.trim()) ? field.trim() : field));
  // Columns without names have their numbers, which would be taken for the places of words.
  if (formats.length === 1 && formats[0].isTable) options = asDetected;
  return {
    columns,
    fields: found.names,
    options,
    adaptFormats: (planned) => withFoundFields(planned, found, namedFields),
  };
}
