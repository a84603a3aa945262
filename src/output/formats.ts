// Every format that a step can write, with all that the rest of the code may know about it.
import { csvCell, tsvCell } from "./escape.ts";
import type { RowStyle } from "./spec.ts";

interface OutputTraits {
  /** How tasks write its rows. */
  style: RowStyle;
  /** The row of column names, for a format that has one. `only` says who must ask for it. */
  header?: { row(columns: string[]): string; only?: "job" | "user or job" };
  /** The coordinator pads its cells into columns. */
  isAligned?: true;
  /**
   * Only mapfold reads it, and a job's pair keeps its types in it. `--output-format` does not offer it, and its rows
   * and bytes are not counted as the job's output.
   */
  isIntermediate?: true;
}

const tsvRow = (cells: string[]) => cells.map(tsvCell).join("\t");
const csvRow = (cells: string[]) => cells.map(csvCell).join(",");

const REGISTRY = {
  text: { style: "text", header: { row: (cells) => cells.join("\t"), only: "job" } },
  tsv: { style: "tsv", header: { row: tsvRow, only: "user or job" } },
  jsonl: { style: "jsonl" },
  csv: { style: "csv", header: { row: csvRow } },
  table: { style: "tsv", header: { row: tsvRow }, isAligned: true },
  handover: { style: "handover", isIntermediate: true },
} as const satisfies Record<string, OutputTraits>;

export type OutputFormatId = keyof typeof REGISTRY;
/** The formats that users can name. */
export type OutputFormat = {
  [Id in OutputFormatId]: (typeof REGISTRY)[Id] extends { isIntermediate: true } ? never : Id;
}[OutputFormatId];

export const OUTPUT_FORMATS: Readonly<Record<OutputFormatId, OutputTraits>> = REGISTRY;
export const OUTPUT_FORMAT_NAMES = (Object.keys(REGISTRY) as OutputFormatId[]).filter(
  (id) => !OUTPUT_FORMATS[id].isIntermediate,
) as OutputFormat[];

/** A format, and the options that go with it. */
export interface OutputForm {
  format: OutputFormatId;
  /** From `--header`. */
  header?: boolean;
  /** The rows can't be read without the names of their columns. */
  needsHeader?: boolean;
  compress?: "gzip";
}

/** How every step but the last writes its parts. */
export const TO_NEXT_STEP: OutputForm = { format: "handover" };

export function hasHeader(form: OutputForm): boolean {
  const { header } = OUTPUT_FORMATS[form.format];
  return header !== undefined && Boolean(!header.only || form.needsHeader || (form.header && header.only !== "job"));
}
