// Turns a batch of rows into the values that a job's `map` gets.
import { UsageError } from "../../core/errors.ts";
import { unknownField } from "../../core/wording.ts";
import { Cursor } from "../../encoding/cursor.ts";
import { objectLiteral } from "../../encoding/shapes.ts";
import { readValue } from "../../encoding/values.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import { cellIndex } from "../../formats/header.ts";
import { NOT_WHOLE } from "../../formats/number-faults.ts";
import { numberField, numberParser, WHOLE_NUMBER } from "../../formats/numbers.ts";
import { parseAll, type Parser } from "../../formats/parser.ts";
import { FORMATS } from "../../formats/registry.ts";
import { judge, RECORDS, type Rows } from "../../formats/rows.ts";
import { isCommonField } from "../../formats/spec.ts";
import { timeField } from "../../formats/times.ts";
import type { RecordReader } from "../../input/reader.ts";
import type { Fields } from "../../job/types.ts";
import { cellLength, cellStart, columnTexts, copyColumn } from "../../kernels/columns.ts";
import { bytes } from "../../kernels/kernel.ts";
import type { Query } from "../../query/spec.ts";
import { QueryReader } from "../query-reader.ts";

/** Makes the batch's records. It may take bad rows out first. */
type MakeRecords = () => unknown[];
type FieldValues = { parse?: Parser; read(): ArrayLike<unknown> };
type Build = (columns: ArrayLike<unknown>[], count: number) => unknown[];

function compileBuilder(names: readonly string[]): Build {
  const record = objectLiteral(names, (index) => `columns[${index}][row]`);
  const body = `const records = []; for (let row = 0; row < count; row++) records.push(${record}); return records;`;
  return new Function("columns", "count", body) as Build;
}

function bigintField(rows: Rows, field: string): FieldValues {
  let values: (bigint | undefined)[] = [];
  const parse = numberParser(rows, field, (numbers) => {
    values = columnTexts(numbers, rows.count).map((text, row) => {
      if (WHOLE_NUMBER.test(text)) return BigInt(text);
      return text.trim() ? void judge(row, NOT_WHOLE) : undefined;
    });
  });
  return { parse, read: () => values };
}

function fieldValues(rows: Rows, field: string, type: Fields[string]): FieldValues {
  if (type === "text") return { read: () => columnTexts(rows.field(field), rows.count) };
  if (type === "bigint") return bigintField(rows, field);
  const { parse, values } =
    type === "time" ? timeField(rows, field) : numberField(rows, field, rows.field(field), true);
  return { parse, read: () => values };
}

function typedRecords(rows: Rows, fields: Fields): MakeRecords {
  const sources = Object.entries(fields).map(([field, type]) => fieldValues(rows, field, type));
  const parsers = sources.flatMap((source) => source.parse ?? []);
  const build = compileBuilder(Object.keys(fields));
  return () => {
    parseAll(parsers);
    return build(
      sources.map((source) => source.read()),
      rows.count,
    );
  };
}

export function wholeRecords(reader: RecordReader): MakeRecords {
  const { rows } = reader;
  let names: readonly string[] | undefined;
  let build: Build;
  return () => {
    const { scanner } = reader;
    if (scanner.hasPlainRecords) return columnTexts(RECORDS, rows.count);
    if (scanner.parseWhole) return Array.from({ length: rows.count }, (_, row) => scanner.parseWhole!(row));
    if (scanner.fields !== names) build = compileBuilder((names = scanner.fields));
    return build(
      scanner.columns.map((column) => columnTexts(column, rows.count)),
      rows.count,
    );
  };
}

function handedOverPairs(rows: Rows): MakeRecords {
  const column = rows.field("1");
  const from = new Cursor(bytes);
  return () =>
    Array.from({ length: rows.count }, (_, row) => readValue(from, cellStart(column, row), cellLength(column, row)));
}

/** What --where, --since and --until mean for a job. */
export interface Choosing {
  query: Query;
  /** `map` gets the records' text, whatever format they are read in. */
  getsLines: boolean;
}

/** A table that is read whole has its cells by place, so the fields that a query names are copied from there. */
function copyNamedFields({ rows, scanner }: RecordReader, fields: readonly string[]): void {
  for (const field of fields.filter((name) => !isCommonField(name))) {
    const cell = scanner.columns[cellIndex(scanner.fields, field, rows.file)];
    if (cell === undefined) throw new UsageError(unknownField(field, rows.file, scanner.fields));
    copyColumn(rows.field(field), cell, rows.count);
  }
}

export function openRecords(context: MapContext, fields?: Fields, choosing?: Choosing): [RecordReader, MakeRecords] {
  if (!choosing) {
    const reader = context.read(["1"], "none");
    return [reader, handedOverPairs(reader.rows)];
  }
  const { query, getsLines } = choosing;
  const readsAll = !fields && !getsLines && !FORMATS[context.task.step.formats[0].spec.format].hasOpenFields;
  const reader = context.read(readsAll ? "all" : query.inputFields, fields ? "fields" : "records");
  const { rows, operators } = new QueryReader(context, query, reader);
  const lines = () => columnTexts(RECORDS, rows.count);
  const makeRecords = fields ? typedRecords(rows, fields) : getsLines ? lines : wholeRecords(reader);
  const choose = () => {
    if (readsAll) copyNamedFields(reader, query.inputFields);
    operators.run();
    return makeRecords();
  };
  return [reader, choose];
}
