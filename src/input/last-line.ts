// What becomes of a last line that has no line end. In a live file, its writer may be in the middle of it.
import { FORMATS } from "../formats/registry.ts";
import { BAD, judge, RECORDS, type Rows } from "../formats/rows.ts";
import type { Scanner } from "../formats/scanner.ts";
import { isCommonField, type ReadSpec, RECORD_FIELD } from "../formats/spec.ts";
import { cellBytes } from "../kernels/columns.ts";
import type { OpenInput, ReaderParts } from "./open-input.ts";
import type { BadRecord, FormatReader } from "./reader.ts";

const QUOTED_CELL = /"[^"]*"/g;
const ESCAPE = /\\./g;

/** Whether a last record without a line end can be called unfinished. */
export function endsWithLines(spec: ReadSpec): boolean {
  return !spec.recordDelimiter && !spec.keepsBytes && !FORMATS[spec.format].isIntermediate;
}

/** Whether a line can be valid and still lack cells. The input's top shows how many there should be. */
export function hasOptionalCells({ format }: ReadSpec): boolean {
  return FORMATS[format].isTable === true || format === "access";
}

const occurrences = (text: string, mark: string) => text.split(mark).length - 1;

/** For the input's last line. `header` is a table's header row, as it was written. */
function lacksCells(line: string, { spec, top }: Rows, scanner: Scanner, header?: string): boolean {
  if (!hasOptionalCells(spec)) return false;
  const { separator } = top;
  // The cells that a log's line may lack are those in quotes.
  const marksOf = (text: string) =>
    separator === undefined
      ? occurrences(text.replace(ESCAPE, ""), '"')
      : occurrences(scanner.hasQuotedLines ? text.replace(QUOTED_CELL, "") : text, separator);
  const marks = marksOf(line);
  const others = top.textsOf(RECORD_FIELD).flatMap((text) => (text === line ? [] : marksOf(text)));
  // A header can have a cell that is no column, such as #Fields, so the rows have a say too.
  if (header !== undefined) return marks < marksOf(header) && (others.length === 0 || others.some((n) => n > marks));
  const endsInQuotes = separator === undefined && marks % 2 === 1 && !others.includes(marks);
  return endsInQuotes || (others.length > 0 && others.every((n) => n > marks));
}

/** Follows the batch that holds nothing but that line. It is made once the line is framed. */
export class LastLine {
  readonly #scanner: Scanner;
  readonly #parts: ReaderParts;
  readonly #header: string | undefined;
  readonly #takeBackReports: () => void;
  /** Only a line that may be half written has its text here, and can be left out. */
  readonly #text: string | undefined;
  #isRecord = false;

  constructor({ isLive, header }: OpenInput, { scanner }: FormatReader, parts: ReaderParts) {
    this.#scanner = scanner;
    this.#parts = parts;
    this.#header = header?.row?.latin1;
    this.#takeBackReports = parts.rows.savedReports();
    const line = cellBytes(RECORDS, 0);
    // No writer explains an overlong line, and a quote that is never closed may have swallowed any number of rows.
    const isFault = line.length > parts.options.maxRecordBytes || (scanner.hasQuotedLines && line.includes("\n"));
    this.#text = isLive && !isFault ? line.toString() : undefined;
  }

  /** Comes after the line has been scanned. */
  check(): void {
    const { rows } = this.#parts;
    if (this.#text === undefined || rows.count === 0) return;
    this.#isRecord = !lacksCells(this.#text, rows, this.#scanner, this.#header);
    if (this.#isRecord) return;
    this.#takeBackReports();
    judge(0, BAD);
    rows.settle(() => "it has too few cells");
  }

  /** For a line that has turned out bad, whether in the reader or later. */
  report(bad: BadRecord): void {
    const { options, rows } = this.#parts;
    const unfinished = { ...bad, reason: `${bad.reason} (it has no line end, so it may be unfinished)` };
    this.#isRecord = false;
    if (this.#text === undefined) return options.onBad(unfinished);
    options.counters.mapInputRecords--;
    options.onUnfinished!(unfinished);
    rows.notices.push(
      `${rows.file}: left out the unfinished last line, since the file may still be written: ${bad.reason}`,
    );
  }

  end(): void {
    const { options, rows } = this.#parts;
    const { wanted } = options;
    const readsFields = wanted === "all" ? !this.#scanner.hasPlainRecords : !wanted.every(isCommonField);
    if (this.#isRecord && readsFields)
      rows.notices.push(`${rows.file}: the last line has no line end, and may be unfinished; it was read as it is`);
  }
}
