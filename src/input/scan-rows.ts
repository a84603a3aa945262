// Finds the fields of a batch's rows, and takes out those that are not wanted, too long, not UTF-8 or malformed.
import { isUtf8 } from "node:buffer";
import type { Framed } from "../formats/framing.ts";
import { BAD, judge, RECORDS, type Rows } from "../formats/rows.ts";
import { clearColumns } from "../formats/scanner.ts";
import { RECORD_FIELD } from "../formats/spec.ts";
import { cellBytes, cellLength } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import type { FormatReader } from "./format-reader.ts";
import { tooLong } from "./long-records.ts";
import type { ReaderParts } from "./open-input.ts";

function rejectWhere(rows: Rows, isBad: (row: number) => boolean, reason: string): void {
  for (let row = 0; row < rows.count; row++) if (isBad(row)) judge(row, BAD);
  rows.settle(() => reason);
}

function rejectInvalidText(rows: Rows, fields: readonly string[]): void {
  const columns = fields.map((field) => rows.field(field));
  const reason = "not valid UTF-8 (name the file's encoding with --encoding, such as gbk or windows-1252)";
  rejectWhere(rows, (row) => columns.some((column) => !isUtf8(cellBytes(column, row))), reason);
}

/** The rows lie between the window's start and `end`. */
export function scanRows(format: FormatReader, parts: ReaderParts, framed: Framed, end: Address): void {
  const { scanner, grep } = format;
  const { rows, window, options } = parts;
  const { counters, maxRecordBytes, text } = options;
  const { areAscii, unmatched = 0 } = framed;
  const { start } = window;
  if (options.hasUseFor?.(rows) === false) {
    rows.count = 0;
    return;
  }
  const mayBeInvalid = text !== "none" && !areAscii && !isUtf8(new Uint8Array(bytes.buffer, start, end - start));
  const reason = (row: number, verdict: number) => scanner.reason(verdict, row);

  scanner.sift?.(rows.count);
  grep?.judgeRows(rows, start, end, areAscii);
  if (scanner.frame || grep) rows.settle(reason);
  if (end - start > maxRecordBytes)
    rejectWhere(rows, (row) => cellLength(RECORDS, row) > maxRecordBytes, tooLong(maxRecordBytes, format));
  if (mayBeInvalid && (text === "records" || scanner.decodesRecords)) rejectInvalidText(rows, [RECORD_FIELD]);

  const scanned = rows.count;
  if (scanner.putOnOneLine && format.takesWhole) {
    rows.keepPlaces();
    scanner.putOnOneLine(RECORDS, scanned);
  }
  clearColumns(format.lackedColumns, scanned);
  scanner.scan(scanned);
  rows.settle(reason);
  if (scanner.dropsUnmatched) counters.unmatchedRecords += unmatched + scanned - rows.count;
  if (mayBeInvalid) rejectInvalidText(rows, format.scanned);
}
