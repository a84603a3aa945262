// Finds the header of a table among its top rows, and with it the separator.
import { isUtf8 } from "node:buffer";
import { InputError, LimitError, UsageError } from "../core/errors.ts";
import { MAX_COLUMNS } from "../core/limits.ts";
import { counted, excerpt, unknownField } from "../core/wording.ts";
import { cellBytes } from "../kernels/columns.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import type { CellCutter } from "./cell-cutter.ts";
import { HEADER_ROWS, SEPARATORS } from "./detect.ts";
import { RECORDS } from "./rows.ts";
import type { Head } from "./scanner.ts";
import { cellAt, isPosition, looseName, type ReadSpec } from "./spec.ts";

export interface TopRow {
  separator: string;
  cells: string[];
  latin1: string;
  next: Address;
  /** How many rows above it have anything in them. */
  titles: number;
  /** It was taken for the header only because it comes first, and the rows below are clearly wider. */
  mayBeTitle?: boolean;
}

/** The line with which Excel names the separator. */
const SEPARATOR_LINE = /^"?sep=([,;\t|])"?(?:\r\n?|\n)/;
const SEPARATOR_LINE_BYTES = '"sep=,"\r\n'.length;

/** Reads one row with all its cells. Returns nothing if the row goes on past the head. */
function readRow(
  head: Head,
  start: Address,
  separator: string,
  cutter: CellCutter,
): Omit<TopRow, "titles"> | undefined {
  const row = cutter.readRow(head, start, separator);
  if (!row) return undefined;
  if (row.cells.length > MAX_COLUMNS) throw new LimitError(`${head.file} has over ${MAX_COLUMNS} columns`);
  return { ...row, separator, latin1: cellBytes(RECORDS, 0).toString("latin1") };
}

function filledCount(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim()).length;
}

/** One cell without a name is common in a header, over the rows' numbers. */
function looksLikeTitle(head: Head, top: TopRow, separators: string[], cutter: CellCutter): boolean {
  const filled = filledCount(top.cells);
  if (filled > 2 && filled === top.cells.length) return false;
  return (top.cells.length > 1 ? [top.separator] : separators).some((separator) => {
    const widths: number[] = [];
    for (let row: Omit<TopRow, "titles"> | undefined = top; widths.length < HEADER_ROWS;) {
      if (row.next >= head.end || !(row = readRow(head, row.next, separator, cutter))) break;
      widths.push(filledCount(row.cells));
    }
    const usual = widths.filter(Boolean).sort((a, b) => a - b);
    return usual[usual.length >> 1] > filled + Number(filled > 1 || !top.cells[0].trim());
  });
}

/** The cell that holds a field: by exact name, else ignoring case and outer spaces, else by position. -1 if none. */
export function cellIndex(cells: readonly string[], field: string, file: string): number {
  const exact = cells.includes(field);
  const matches = cells.flatMap((cell, index) =>
    (exact ? cell === field : looseName(cell) === looseName(field)) ? index : [],
  );
  if (matches.length > 1) {
    throw new UsageError(
      `${file} has ${matches.length} columns named "${field}"; name one by its number: ${matches.map((index) => index + 1).join(" or ")}`,
    );
  }
  return matches[0] ?? (isPosition(field) ? cellAt(field) : -1);
}

/**
 * The first top row that has the `named` fields; with none named, the first that isn't empty.
 * "more" if the head is too short to tell, "empty" if the input has no such row because it has no rows.
 */
export function findHeader(
  head: Head,
  named: readonly string[],
  spec: ReadSpec,
  cutter: CellCutter,
): TopRow | "more" | "empty" {
  const top = bytes.toString("latin1", head.start, Math.min(head.end, head.start + SEPARATOR_LINE_BYTES));
  const [separatorLine = "", declared] = (!spec.noHeader && SEPARATOR_LINE.exec(top)) || [];
  const stated = spec.separator ?? cutter.syntax.separator ?? declared;
  const separators = stated ? [stated] : SEPARATORS;
  const lacking = (row: TopRow) => named.filter((field) => cellIndex(row.cells, field, head.file) < 0);
  const seen: TopRow[] = [];
  for (let start = head.start + separatorLine.length, titles = 0; start < head.end && titles < HEADER_ROWS;) {
    const readings = separators.map((separator) => readRow(head, start, separator, cutter));
    if (readings.includes(undefined)) return "more";
    const rows = readings.map((row) => ({ ...row!, titles })).sort((a, b) => b.cells.length - a.cells.length);
    start = rows[0].next;
    if (rows[0].cells.every((cell) => !cell.trim())) continue;
    const header = rows.find((row) => lacking(row).length === 0);
    const mayBeTitle =
      header && named.length === 0 && !spec.noHeader && looksLikeTitle(head, header, separators, cutter);
    if (header && !(mayBeTitle && spec.guessesHeader && titles < HEADER_ROWS - 1)) return { ...header, mayBeTitle };
    seen.push(...rows);
    titles++;
  }
  if (!head.atEnd && seen.length < HEADER_ROWS * separators.length) return "more";
  if (seen.length === 0) return "empty";

  const [nearest] = seen.sort((a, b) => lacking(a).length - lacking(b).length || b.cells.length - a.cells.length);
  checkText(nearest, head.file);
  const isCsv = !cutter.syntax.quoting && nearest.cells.some((cell) => /^".*"$|[,;|]/.test(cell));
  const advice = isCsv ? "\nFor a table with quotes or another separator than tab, add --format csv." : "";
  throw new UsageError(unknownField(lacking(nearest)[0], head.file, nearest.cells) + advice);
}

/** What the user should know about how the top of a table was read. */
export function headerNotice(
  { cells, titles, mayBeTitle, latin1, separator }: TopRow,
  file: string,
): string | undefined {
  const isPadded =
    cells.length > 1 && !cells[0].startsWith(" ") && latin1.split(`${separator} `).length >= cells.length;
  const remarks = [
    titles > 0 && `passed over ${counted(titles, "row")} above the header`,
    mayBeTitle &&
      `took "${excerpt(cells.join(separator))}" for the header; a title is passed over only when fields are named`,
    isPadded && "a space follows each separator, and counts as part of the next cell's text",
  ].filter(Boolean);
  return remarks.length > 0 ? `${file}: ${remarks.join("; ")}` : undefined;
}

export function checkText(header: TopRow, file: string): void {
  if (!isUtf8(Buffer.from(header.latin1, "latin1"))) {
    throw new InputError(
      `the header of ${file} is not UTF-8\nName the file's encoding with --encoding, such as gbk or windows-1252.`,
    );
  }
}
