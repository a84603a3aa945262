// Reads the table of --lookup, in any format, as pairs: the key, and a row of the cells that the job uses.
import { explained, InputError } from "../../core/errors.ts";
import { Heartbeat } from "../../core/heartbeat.ts";
import { zeroCounters } from "../../core/stats.ts";
import { MIB } from "../../core/units.ts";
import { excerpt } from "../../core/wording.ts";
import { FORMATS } from "../../formats/registry.ts";
import { changedWhileRead } from "../../input/decode.ts";
import type { Input } from "../../input/input.ts";
import { describeFile } from "../../input/list.ts";
import type { ReaderOptions } from "../../input/reader-options.ts";
import { RecordReader } from "../../input/reader.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { kernel, words } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, WORD_BYTES } from "../../kernels/memory.ts";
import { allocateMask, markFilled } from "../masks.ts";
import { formatsOf, type LookupTable, type TableFile, type TableFormat, type TableSize } from "./table.ts";

export const MAX_ROW_BYTES = MIB;

export function inputOf({ name, encoding }: TableFile, path: string): Input {
  return { ...explained(InputError, `can't read ${name}`, () => describeFile(path, encoding)), name, index: 0 };
}

/** How any reader of the table differs from one of the job's input. */
export function readingOf(table: TableFormat) {
  return {
    formats: formatsOf(table),
    wanted: FORMATS[table.format].hasOpenFields ? [...new Set([table.key, ...table.candidates])] : "all",
    text: "records",
    maxRecordBytes: MAX_ROW_BYTES,
    tolerant: false,
    onUnfinished: undefined,
  } satisfies Partial<ReaderOptions>;
}

/** A reader for all of the table, whose records are not those of the task. */
export function sideReader(table: TableFormat, onHeader?: ReaderOptions["onHeader"]): RecordReader {
  return new RecordReader({
    ...readingOf(table),
    counters: zeroCounters(),
    heartbeat: new Heartbeat(),
    onHeader,
    onBad({ line, reason, text }) {
      throw new InputError(`${table.name}:${line}: ${reason}\n  ${excerpt(text)}`);
    },
  });
}

export class TablePairs {
  readonly reader: RecordReader;
  keys: Column = 0;
  readonly values = allocateColumn();
  /** Of all pairs so far. */
  readonly size: TableSize = { rowCount: 0, pairBytes: 0 };
  /** The kept fields that the table is known to have. */
  readonly present = new Set<string>();
  readonly #table: LookupTable;
  readonly #hasOpenFields: boolean;
  readonly #keptColumns: Address;
  readonly #keyed = allocateMask();

  constructor(reader: RecordReader, table: LookupTable) {
    this.reader = reader;
    this.#table = table;
    this.#hasOpenFields = FORMATS[table.format].hasOpenFields === true;
    this.#keptColumns = allocate(WORD_BYTES * table.kept.length);
    if (!this.#hasOpenFields) for (const { field } of table.kept) this.present.add(field);
  }

  #column(cell: number): Column {
    const column = this.reader.scanner.columns.at(cell);
    if (column === undefined) throw changedWhileRead(this.reader.input!);
    return column;
  }

  /** Makes pairs of the reader's batch, and returns how many. Where records name their fields, some may have no key. */
  take(): number {
    const { rows } = this.reader;
    const { keyCell, kept } = this.#table;
    this.keys = this.#column(keyCell);
    if (this.#hasOpenFields) {
      markFilled(this.#keyed, this.keys, rows.count);
      kernel.dropUnmet(this.#keyed, rows.count);
      rows.settle();
    }
    kept.forEach(({ field, cell }, index) => {
      const column = (words[(this.#keptColumns >> 2) + index] = this.#column(cell));
      if (!this.present.has(field) && kernel.hasField(column, rows.count)) this.present.add(field);
    });
    kernel.packRows(this.#keptColumns, kept.length, rows.count, this.values);
    this.size.rowCount += rows.count;
    this.size.pairBytes += kernel.totalLength(this.keys, rows.count) + kernel.totalLength(this.values, rows.count);
    return rows.count;
  }
}
