export const FORMATS = ["lines", "kv", "csv", "tsv", "words", "jsonl", "access", "logfmt"] as const;
export type FormatName = (typeof FORMATS)[number];

/** How users say what their records look like. */
export interface FormatOptions {
  format?: FormatName;
  /** Between the cells of `csv`, or after the key of `kv`. */
  separator?: string;
  /** The first row of `csv` or `tsv` is a record, and the fields are 1, 2, … */
  noHeader?: boolean;
  /** An nginx `log_format` string. Implies `access`. */
  logFormat?: string;
  /** A regular expression whose named groups are the fields. Records that don't match are left out. */
  regex?: string;
  /** Ends records in place of line breaks. */
  recordDelimiter?: string;
  /** A regular expression for the first line of a record of several lines. */
  recordStart?: string;
  /** The zone of time buckets, and of stamps that name none. */
  tz?: string;
}
