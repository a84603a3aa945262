// Every format that a step can write, with all that the rest of the code may know about it.
import { csvCell, tsvCell } from "./escape.ts";
import type { RowStyle } from "./spec.ts";

interface OutputTraits {
  /** How tasks write its rows. */
  style: RowStyle;
  /** The row of column names, for a format that has one. `only` says who must ask for it. */
  header?: { row(columns: string[]): string; only?: "job" | "user or job" };
  /** The ending that means this format to `--to`. */
  ending?: string;
  /** The coordinator pads its cells into columns, and perhaps draws bars beside them. */
  isAligned?: true;
  hasBars?: true;
  /** It is made of all the rows once they are there, so only `--to` offers it. */
  isConverted?: true;
  /**
   * Only mapfold reads it, and a job's pair keeps its types in it. `--output-format` does not offer it, and its rows
   * and bytes are not counted as the job's output.
   */
  isIntermediate?: true;
}

const tsvRow = (cells: string[]) => cells.map(tsvCell).join("\t");
const csvRow = (cells: string[]) => cells.map(csvCell).join(",");

const REGISTRY = {
  text: { style: "text", ending: "txt", header: { row: (cells) => cells.join("\t"), only: "job" } },
  tsv: { style: "tsv", ending: "tsv", header: { row: tsvRow, only: "user or job" } },
  jsonl: { style: "jsonl", ending: "jsonl" },
  csv: { style: "csv", ending: "csv", header: { row: csvRow } },
  table: { style: "tsv", header: { row: tsvRow }, isAligned: true },
  bars: { style: "tsv", header: { row: tsvRow }, isAligned: true, hasBars: true },
  parquet: { style: "tsv", ending: "parquet", header: { row: tsvRow }, isConverted: true },
  svg: { style: "tsv", ending: "svg", header: { row: tsvRow }, isConverted: true },
  handover: { style: "handover", isIntermediate: true },
} as const satisfies Record<string, OutputTraits>;

export type OutputFormatId = keyof typeof REGISTRY;
/** The formats that users can name. */
export type OutputFormat = {
  [Id in OutputFormatId]: (typeof REGISTRY)[Id] extends { isIntermediate: true } | { isConverted: true } ? never : Id;
}[OutputFormatId];

export const OUTPUT_FORMATS: Readonly<Record<OutputFormatId, OutputTraits>> = REGISTRY;
export const OUTPUT_FORMAT_NAMES = (Object.keys(REGISTRY) as OutputFormatId[]).filter(
  (id) => !OUTPUT_FORMATS[id].isIntermediate && !OUTPUT_FORMATS[id].isConverted,
) as OutputFormat[];

/** A format, and the options that go with it. */
export interface OutputForm {
  format: OutputFormatId;
  /** From `--header`. */
  header?: boolean;
  /** The rows can't be read without the names of their columns. */
  needsHeader?: boolean;
  compress?: "gzip";
  /** Of the terminal that the rows go to. */
  width?: number;
}

/** How every step but the last writes its parts. */
export const TO_NEXT_STEP: OutputForm = { format: "handover" };

export function hasHeader(form: OutputForm): boolean {
  const { header } = OUTPUT_FORMATS[form.format];
  return header !== undefined && Boolean(!header.only || form.needsHeader || (form.header && header.only !== "job"));
}
