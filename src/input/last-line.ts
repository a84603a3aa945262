// What becomes of a last line that has no line end. In a live file, its writer may be in the middle of it.
import { FORMATS } from "../formats/registry.ts";
import { BAD, judge, RECORDS, type Rows } from "../formats/rows.ts";
import type { Scanner } from "../formats/scanner.ts";
import { isCommonField, type ReadSpec, RECORD_FIELD } from "../formats/spec.ts";
import { cellBytes } from "../kernels/columns.ts";
import { SHORT_ROW, VERDICTS } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import type { FormatReader } from "./format-reader.ts";
import type { ReaderParts } from "./open-input.ts";
import type { BadRecord } from "./reader-options.ts";

const ESCAPE = /\\./g;

/** Whether a last record without a line end can be called unfinished. */
export function endsWithLines(spec: ReadSpec): boolean {
  const { isIntermediate, ignoresLines } = FORMATS[spec.format];
  return !spec.recordDelimiter && !spec.keepsBytes && !isIntermediate && !ignoresLines;
}

/** Whether a valid line may stop in or before its quoted fields. The input's top shows how many there should be. */
export function hasOptionalFields({ format }: ReadSpec): boolean {
  return FORMATS[format].hasOptionalFields === true;
}

function quotesIn(line: string): number {
  return line.replace(ESCAPE, "").split('"').length - 1;
}

function lacksQuotedFields(line: string, { spec, top }: Rows): boolean {
  if (!hasOptionalFields(spec)) return false;
  const quotes = quotesIn(line);
  const others = top.textsOf(RECORD_FIELD).flatMap((text) => (text === line ? [] : quotesIn(text)));
  const endsInQuotes = quotes % 2 === 1 && !others.includes(quotes);
  return endsInQuotes || (others.length > 0 && others.every((other) => other > quotes));
}

/** Follows the batch that holds nothing but that line. It is made once the line is framed. */
export class LastLine {
  readonly #scanner: Scanner;
  readonly #parts: ReaderParts;
  readonly #isShortRow: boolean;
  readonly #takeBackReports: () => void;
  /** Only a line that may be half written has its text here, and can be left out. */
  readonly #text: string | undefined;
  #isRecord = false;

  constructor(isLive: boolean, { spec, scanner }: FormatReader, parts: ReaderParts) {
    this.#scanner = scanner;
    this.#parts = parts;
    this.#isShortRow = FORMATS[spec.format].isTable === true && bytes[VERDICTS] === SHORT_ROW;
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
    this.#isRecord = !this.#isShortRow && !lacksQuotedFields(this.#text, rows);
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
    rows.notices.push(`${rows.file}: left out the unfinished last line, which may still be growing: ${bad.reason}`);
  }

  end(): void {
    const { options, rows } = this.#parts;
    const { wanted } = options;
    const readsFields = wanted === "all" ? !this.#scanner.hasPlainRecords : !wanted.every(isCommonField);
    if (this.#isRecord && readsFields)
      rows.notices.push(`${rows.file}: the last line has no line end, and may be unfinished; it was read as it is`);
  }
}
