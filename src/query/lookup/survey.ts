// The program that looks at the table of --lookup for the plan: its format, its columns and its size.
import { InputError, UsageError } from "../../core/errors.ts";
import { KIB } from "../../core/units.ts";
import { counted, tallied, unknownField } from "../../core/wording.ts";
import type { Program } from "../../engine/task/program.ts";
import type { ProgramFiles } from "../../engine/task/step.ts";
import { markInOpenInput } from "../../formats/decimal-mark.ts";
import { detectFormat } from "../../formats/detect.ts";
import { cellIndex } from "../../formats/header.ts";
import { flattened } from "../../formats/jsonl.ts";
import { type FormatId, FORMATS } from "../../formats/registry.ts";
import { isPosition, looseName } from "../../formats/spec.ts";
import { peek } from "../../input/chunks.ts";
import { decodedChunks } from "../../input/decode.ts";
import type { Input } from "../../input/input.ts";
import type { RecordReader } from "../../input/reader.ts";
import { inputOf, sideReader, TablePairs } from "./table-reader.ts";
import { type LookupTable, NO_HEADER_ADVICE, type TableFile, type TableFormat, type TableSize } from "./table.ts";

/** So much of the file shows its format. */
const DETECTION_BYTES = 64 * KIB;

export interface SurveySpec {
  file: TableFile;
  /** It stops after so much text, once it has seen a key. */
  mostBytes: number;
}

/** All but `table` is about the text that was read. */
export interface Survey {
  table: LookupTable;
  readBytes: number;
  isWhole: boolean;
  size: TableSize;
  fields: string[];
  notices: string[];
}

/** What is no other format is a table. */
async function formatOf({ name, columns }: TableFile, input: Input): Promise<FormatId> {
  const chunks = decodedChunks(input);
  const top = String((await peek(chunks, DETECTION_BYTES))[0].subarray(0, DETECTION_BYTES));
  await chunks.return();
  const format = detectFormat(name, top, [], { noHeader: columns !== undefined });
  if (columns && !FORMATS[format].isTable)
    throw new UsageError(`--lookup-columns is for a table without a header, and ${name} is ${format}`);
  return FORMATS[format].isUnstructured ? "csv" : format;
}

async function open(reader: RecordReader, { name, columns }: TableFormat, input: Input): Promise<void> {
  await reader.open({ input, start: 0, end: Infinity }).catch((error) => {
    if (error instanceof UsageError && error.message.startsWith(`${name} has no field`))
      error.message += `\nIf it has no header, ${NO_HEADER_ADVICE}.`;
    throw error;
  });
  const width = reader.scanner.columns.length;
  if (width === 0) throw new InputError(`the lookup table ${name} is empty`);
  if (columns && columns.length !== width)
    throw new UsageError(
      `--lookup-columns has ${counted(columns.length, "name")}, and ${name} has ${counted(width, "column")}`,
    );
}

/** Comes after the first batch, if there is one, since the decimal marks are decided then. */
function withCells(table: TableFormat, { scanner, rows }: RecordReader): LookupTable {
  const { name, key, format, candidates, columns: names = scanner.fields } = table;
  const hasOpenFields = FORMATS[format].hasOpenFields;
  const keyCell = hasOpenFields ? 0 : cellIndex(names, key, name);
  if (keyCell < 0 || keyCell >= names.length)
    throw new UsageError(isPosition(key) ? `${name} has no column ${key}` : unknownField(key, name, names));
  // The key's column says nothing new, and must not take the place of a record's own `id`.
  const others = names.with(keyCell, "");
  const kept = candidates.flatMap((field) => {
    const isExact = hasOpenFields || others.includes(field);
    const cell = isExact ? others.indexOf(field) : others.map(looseName).indexOf(looseName(field));
    return cell < 0 ? [] : { field, cell, mark: markInOpenInput(rows, scanner.fields[cell]) };
  });
  return { ...table, keyCell, kept };
}

async function survey({ file, mostBytes }: SurveySpec, input: Input): Promise<Survey> {
  const found = { ...file, format: await formatOf(file, input) };
  const notices: string[] = [];
  let hasNames = file.columns !== undefined || !FORMATS[found.format].isTable;
  const reader = sideReader(found, ({ row, notice }) => {
    hasNames ||= row !== undefined;
    if (notice) notices.push(notice);
  });
  try {
    await open(reader, found, input);
    let hasBatch = await reader.next(Infinity);
    const firstRecord = hasBatch ? reader.scanner.parseWhole?.(0) : undefined;
    // A field that is a number is a column of the input, so columns without names supply nothing.
    const table = withCells(hasNames ? found : { ...found, candidates: [] }, reader);
    const pairs = new TablePairs(reader, table);
    for (; hasBatch; hasBatch = await reader.next(Infinity)) {
      if (reader.position > mostBytes && pairs.size.rowCount > 0) break;
      pairs.take();
    }
    if (firstRecord && pairs.size.rowCount === 0) {
      const names = flattened(firstRecord).map(([name]) => name);
      throw new UsageError(unknownField(file.key, file.name, names));
    }
    for (const [sentence, count] of [...reader.rows.tallies].sort())
      notices.push(`${file.name}: ${tallied(sentence, count)}`);
    const { size, present } = pairs;
    return { table, readBytes: reader.position, isWhole: !hasBatch, size, fields: [...present], notices };
  } finally {
    await reader.close();
  }
}

export async function load(spec: SurveySpec, files: ProgramFiles): Promise<Pick<Program, "description">> {
  return { description: await survey(spec, inputOf(spec.file, files.lookup)) };
}
