export const OUTPUT_FORMATS = ["text", "tsv", "jsonl", "csv", "table"] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

/** How tasks write rows. A table is `tsv` until the coordinator aligns it; `handover` is for the next step. */
export type RowStyle = Exclude<OutputFormat, "table"> | "handover";

/** One task's share of an output file: what fitted in the buffer that it was lent, then the rest in a scratch file. */
export interface Fragment {
  bufferedBytes: number;
  path?: string;
  bytes: number;
  /** The names of its columns, if it took its first row to know them. */
  columns?: string[];
}
