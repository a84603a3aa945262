// What is known of the table of --lookup. It is plain data, for the plan and for the tasks.
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/wording.ts";
import type { DecimalMark } from "../../formats/decimal-mark.ts";
import { type FormatId, FORMATS } from "../../formats/registry.ts";
import { forAllInputs, type InputFormats, type ReadSpec } from "../../formats/spec.ts";
import { BUCKET_BITS, RECORD_ALIGNMENT, SLOT_BYTES, TableRecord } from "../../kernels/exports.ts";
import type { Run } from "../../shuffle/run.ts";

/** As the options describe it. */
export interface TableFile extends Pick<ReadSpec, "decimal" | "asIs"> {
  /** For messages. */
  name: string;
  encoding?: string;
  /** The name of its key. */
  key: string;
  /** From --lookup-columns. */
  columns?: string[];
  /** The fields that the query names, and that the table may supply. */
  candidates: string[];
}

export interface TableFormat extends TableFile {
  format: FormatId;
}

/** With what its top shows. A cell is the number of one of the scanner's columns. */
export interface LookupTable extends TableFormat {
  keyCell: number;
  /** What is kept of each row. Where each record has fields of its own, these are all the candidates. */
  kept: { field: string; cell: number; mark: DecimalMark }[];
}

export interface TableSize {
  rowCount: number;
  /** Of the keys and the packed rows. */
  pairBytes: number;
}

/** The row of each record that has one, by the record's position. */
export interface JoinedRows {
  runs: Run[];
  longestRowBytes: number;
}

export const NO_HEADER_ADVICE = "name the columns with --lookup-columns";

export function formatsOf({ format, key, columns, decimal, asIs }: TableFormat): InputFormats {
  return forAllInputs({
    format,
    ...(columns ? { noHeader: true } : { headerHas: key }),
    firstRowAdvice: {
      ifRecord: NO_HEADER_ADVICE,
      ifHeader: `give --on the key's name in it, and if not, ${NO_HEADER_ADVICE}`,
    },
    decimal: FORMATS[format].hasJsonValues ? undefined : decimal,
    asIs,
  });
}

export function scaled({ rowCount, pairBytes }: TableSize, factor: number): TableSize {
  return { rowCount: rowCount * factor, pairBytes: pairBytes * factor };
}

/** An index that is at most half full. */
export function indexBitsFor({ rowCount }: TableSize): number {
  return Math.max(BUCKET_BITS + 1, Math.ceil(Math.log2(2 * rowCount + 2)));
}

export function indexBytesFor(size: TableSize): number {
  return SLOT_BYTES * 2 ** indexBitsFor(size);
}

/** The memory that a worker needs to hold the table. */
export function heldBytesFor(size: TableSize): number {
  return indexBytesFor(size) + size.pairBytes + size.rowCount * (TableRecord.size + RECORD_ALIGNMENT - 1);
}

/** One character of `value` is one byte. */
export function repeatedKeyError({ name, key }: TableFile, value: string): InputError {
  return new InputError(`${name} has two rows whose ${key} is "${excerpt(String(Buffer.from(value, "latin1")))}"`);
}
