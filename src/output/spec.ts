/** How tasks write rows. Each is also an entry in `formats.ts`: the format that is just these rows. */
export type RowStyle = "text" | "tsv" | "jsonl" | "csv" | "handover";

/** One task's share of an output file: what fitted in the buffer that it was lent, then the rest in a scratch file. */
export interface Fragment {
  bufferedBytes: number;
  path?: string;
  bytes: number;
  /** The names of its columns, if it took its first row to know them. */
  columns?: string[];
}
