// How whole records go into a file of `--to` that is a table: each field of the input becomes a column.
import { UsageError } from "../../core/errors.ts";
import type { Planning } from "../../engine/task/step.ts";
import { type FormatName, FORMATS } from "../../formats/registry.ts";
import { statedFormat } from "../../formats/spec.ts";
import type { QuerySettings } from "../../query/options.ts";
import { detectFormats, oneFormat } from "../../query/plan-formats.ts";
import { findFieldNames } from "./plan.ts";

export interface RecordTable {
  columns: string[];
  /** The field that each column is read from. */
  fields: string[];
  /** With what it takes to read them. */
  options: QuerySettings;
  notices: string[];
}

export interface RecordUse {
  /** The fields that the command names. */
  named: string[];
  /** It adds a cell to each record. */
  addsCell?: boolean;
  /** It may be done long before its input ends. */
  stopsEarly?: boolean;
}

/** A name that a header has twice is found as `name` and `name_2`, and both must be read by their places. */
function tableFields(names: string[]): string[] {
  const originalOf = (name: string) => /^(.*)_\d+$/s.exec(name)?.[1];
  const [all, originals] = [new Set<string | undefined>(names), new Set(names.map(originalOf))];
  const isDoubled = (name: string) => all.has(originalOf(name)) || originals.has(name);
  return names.map((name, index) => (isDoubled(name) ? String(index + 1) : name));
}

/** Nothing for records without fields. Records that suit the file as they are give their format. */
export async function planRecordTable(
  options: QuerySettings,
  { named, addsCell, stopsEarly }: RecordUse,
  planning: Planning,
): Promise<RecordTable | "json" | "jsonl" | undefined> {
  const stated = statedFormat(options);
  const fields = [...named, ...(options.unnest ?? [])];
  const chosen = stated ? oneFormat(stated, options, planning) : await detectFormats(fields, options, planning);
  const formats = chosen.kinds.map(({ spec }) => FORMATS[spec.format]);
  if (stated !== "kv" && formats.some(({ isUnstructured }) => isUnstructured)) return undefined;
  const isJson = planning.outputFormat === "jsonl" && formats.every(({ hasJsonValues }) => hasJsonValues);
  if (isJson && !addsCell) return chosen.kinds.some(({ spec }) => spec.format === "json") ? "json" : "jsonl";
  if (stopsEarly && planning.inputs.some(({ access }) => access === "pipe"))
    throw new UsageError(
      "--to would read all of the pipe to find its columns, despite --limit\nName them with --fields.",
    );

  const { names: columns, notices } = await findFieldNames(chosen, planning);
  if (columns.length === 0) return undefined;
  if (formats.length > 1 || !formats[0].isTable) return { columns, fields: columns, options, notices };
  // Fields that go by their places would be taken for words.
  const format = chosen.kinds[0].spec.format as FormatName;
  return { columns, fields: tableFields(columns), options: { ...options, format }, notices };
}
