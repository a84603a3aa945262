// What the coordinator and the workers tell each other to make a Parquet file. All is plain data.
import type { ColumnType, Hint, Survey } from "./column-types.ts";

/** A file begins and ends with this. */
export const MAGIC = Buffer.from("PAR1");
export const WIDE_DECIMAL_BYTES = 16;

/** Whole rows of tsv in a scratch file, which one task makes row groups of. */
export interface RowsToEncode {
  path: string;
  start: number;
  end: number;
  hints: Hint[];
  /** What is known so far of each column's other cells. */
  surveys: Survey[];
}

type Bound = bigint | number | boolean | Uint8Array;

/** One column of one row group. It begins with its dictionary, if it has one. */
export interface EncodedChunk {
  /** It has none if all its cells are empty, since it then has the same bytes with any. */
  type: ColumnType | undefined;
  bytes: number;
  plainBytes: number;
  dictionaryBytes: number;
  statistics: { null_count: bigint; min_value?: Bound; max_value?: Bound };
}

export interface EncodedGroup {
  rowCount: number;
  chunks: EncodedChunk[];
}

export interface EncodedRows {
  /** A scratch file with all the chunks, one after another. */
  path: string;
  groups: EncodedGroup[];
  /** With these rows added. */
  surveys: Survey[];
}
