// Loads the table of --lookup, once in each worker.
import { explained, InputError, LimitError, UsageError } from "../../core/errors.ts";
import { MAX_LOOKUP_ROWS } from "../../core/limits.ts";
import { Pulse } from "../../core/pulse.ts";
import { zeroCounters } from "../../core/stats.ts";
import { excerpt } from "../../core/wording.ts";
import { formatByName } from "../../formats/detect.ts";
import { cellIndex } from "../../formats/header.ts";
import { describeFile } from "../../input/list.ts";
import { RecordReader } from "../../input/reader.ts";
import { cellText } from "../../kernels/columns.ts";
import { RECORD_ROOM } from "../../kernels/memory.ts";
import type { Program } from "../../task/program.ts";
import type { LookupSpec } from "./spec.ts";

export interface LookupTable {
  /** The names of the columns, with nothing in place of the one that is looked up. */
  columns: string[];
  rows: Map<string, string[]>;
}

let loaded: LookupTable | undefined;

async function readTable({ file, on, encoding }: LookupSpec): Promise<LookupTable> {
  const input = { ...explained(InputError, `can't read ${file}`, () => describeFile(file, encoding)), index: 0 };
  if (input.access === "pipe")
    throw new UsageError(`--lookup needs a file, since every worker reads it, and ${file} is none`);
  const reader = new RecordReader({
    spec: { format: formatByName(file) === "tsv" ? "tsv" : "csv", headerHas: on },
    wanted: "all",
    text: "records",
    maxRecordBytes: RECORD_ROOM,
    counters: zeroCounters(),
    pulse: new Pulse(),
    tolerant: false,
    onBad({ line, reason, text }) {
      throw new InputError(`${file}:${line}: ${reason}\n  ${excerpt(text)}`);
    },
  });
  await reader.open({ input, start: 0, end: Infinity });
  const names = reader.scanner.fields;
  if (names.length === 0) throw new InputError(`the lookup table ${file} is empty`);
  const keyIndex = cellIndex(names, on, file);
  const columns = names.map((name) => reader.rows.field(name));
  const rows = new Map<string, string[]>();
  while (await reader.next(Infinity)) {
    for (let row = 0; row < reader.rows.count; row++) {
      const cells = columns.map((column) => cellText(column, row));
      if (rows.has(cells[keyIndex]))
        throw new InputError(`${file} has two rows whose ${on} is "${excerpt(cells[keyIndex])}"`);
      if (rows.set(cells[keyIndex], cells).size > MAX_LOOKUP_ROWS) {
        throw new LimitError(
          `${file} has over ${MAX_LOOKUP_ROWS} rows, the most for --lookup\nJoin larger tables in a job file.`,
        );
      }
    }
  }
  await reader.close();
  return { columns: names.with(keyIndex, ""), rows };
}

/** A worker serves one job, and a job has one table. */
export async function loadLookup(spec: LookupSpec): Promise<LookupTable> {
  return (loaded ??= await readTable(spec));
}

/** For the plan: checks the table, and names its columns. */
export async function load(spec: LookupSpec): Promise<Pick<Program, "description">> {
  return { description: (await loadLookup(spec)).columns };
}
