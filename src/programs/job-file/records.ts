// Turns a batch of rows into the values that a job's `map` gets.
import { UsageError } from "../../core/errors.ts";
import { unknownField } from "../../core/wording.ts";
import { type BuildObjects, objectsBuilder } from "../../encoding/shapes.ts";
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
import { WholeFileReader } from "../../input/whole-files.ts";
import type { Fields } from "../../job/records.ts";
import type { Definition } from "../../job/types.ts";
import { columnTexts, copyColumn } from "../../kernels/columns.ts";
import type { Query } from "../../query/spec.ts";
import { QueryReader } from "../query-reader.ts";
import { handedOverPairs, PAIR_FIELD } from "./handed-over.ts";
import { canScanFor, partialJsonRecords } from "./json-records.ts";
import type { Use } from "./record-use.ts";

/** Makes the batch's records. It may take bad rows out first. */
type MakeRecords = () => unknown[];
type FieldValues = { parse?: Parser; read(): ArrayLike<unknown> };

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
  const build = objectsBuilder(Object.keys(fields));
  return () => {
    parseAll(parsers);
    return build(
      sources.map((source) => source.read()),
      rows.count,
    );
  };
}

/** With `members`, a format that has fixed fields gives only those of them. */
export function wholeRecords(reader: RecordReader, members?: Use["members"]): MakeRecords {
  const { rows } = reader;
  let names: readonly string[] | undefined;
  let places: number[];
  let build: BuildObjects;
  return () => {
    const { scanner } = reader;
    if (scanner.hasPlainRecords) return columnTexts(RECORDS, rows.count);
    if (scanner.parseWhole) return Array.from({ length: rows.count }, (_, row) => scanner.parseWhole!(row));
    if (scanner.fields !== names) {
      const all = (names = scanner.fields);
      places = [...all.keys()].filter((place) => members?.has(all[place]) ?? true);
      build = objectsBuilder(places.map((place) => all[place]));
    }
    return build(
      places.map((place) => columnTexts(scanner.columns[place], rows.count)),
      rows.count,
    );
  };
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

/** `use` says what the job's `map` can see of its record, if that has been worked out. */
export function openRecords(
  context: MapContext,
  job: Definition,
  choosing?: Choosing,
  use?: Use,
): [RecordReader, MakeRecords] {
  if (context.task.step.formats[0].spec.format === "file") {
    const reader = context.read([], "none", {}, WholeFileReader) as WholeFileReader;
    return [reader, () => [{ name: reader.rows.file, bytes: reader.content }]];
  }
  if (!choosing) {
    const reader = context.read([PAIR_FIELD], "none");
    const pairs = reader.rows.field(PAIR_FIELD);
    return [reader, () => handedOverPairs(pairs, reader.rows.count)];
  }
  const { query, getsLines } = choosing;
  const { fields, map } = job;
  const formats = context.task.step.formats.map(({ spec }) => FORMATS[spec.format]);
  const readsAll = !fields && !getsLines && !formats[0].hasOpenFields;
  const scansUsed = use && canScanFor(use) && formats.every((format) => format.hasJsonValues);
  const supplied = fields || getsLines ? [] : formats.flatMap((format) => format.suppliedFields ?? []);
  const reader = context.read(readsAll ? "all" : query.inputFields, fields ? "fields" : "records", {
    alsoScanned: scansUsed ? [...use.members.keys()] : supplied,
  });
  const { rows, operators } = new QueryReader(context, query, reader);
  const lines = () => columnTexts(RECORDS, rows.count);
  const makeRecords = fields ? typedRecords(rows, fields) : getsLines ? lines : wholeRecords(reader);
  let makeUsed = makeRecords;
  if (scansUsed) makeUsed = partialJsonRecords(reader, use);
  else if (use && !use.isWhole) makeUsed = wholeRecords(reader, use.members);
  const choose = () => {
    if (readsAll) copyNamedFields(reader, query.inputFields);
    operators.run();
    // The job's `setup` may have put another function there.
    return job.map === map ? makeUsed() : makeRecords();
  };
  return [reader, choose];
}
