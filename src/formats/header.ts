// Finds the header of a table among its top rows by the names that a job asks for, and with it the separator.
import { isUtf8 } from "node:buffer";
import { InputError, UsageError } from "../core/errors.ts";
import { unknownField } from "../core/wording.ts";
import type { Address } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { COMMENT_MARK, HEADER_ROWS } from "./detect.ts";
import { cellAt, isPosition, looseName } from "./spec.ts";
import { filledCount, type HashedLines, latin1Of, type TableHead, type TopRow } from "./table-head.ts";

/** The row that gives a table its separator and its width. */
export interface FirstRow {
  row: TopRow;
  isHeader: boolean;
  /** How many lines that were passed over stand above it. */
  titles: number;
  comments: number;
  /** Why it was taken for a header or a record, where the job's fields don't show it. */
  choice?: { sentence: string; isInDoubt: boolean };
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
  // The first name may still be asked for with the header's comment mark.
  const isFirst = () => COMMENT_MARK.test(field) && looseName(field.replace(COMMENT_MARK, "")) === looseName(cells[0]);
  return matches[0] ?? (isPosition(field) ? cellAt(field) : isFirst() ? 0 : -1);
}

/** The ways to read a line that begins with # as the header of the rows `below`. */
export function markedHeaders(table: TableHead, start: Address, { below }: HashedLines): TopRow[] {
  return table
    .readings(start)
    .map((row) => table.unmarked(row, below.find(({ separator }) => separator === row.separator)?.cells.length));
}

function noSuchField(table: TableHead, nearest: TopRow, field: string): UsageError {
  checkText(nearest, table.file);
  const isCsv = table.syntax.separator && nearest.cells.some((cell) => /[,;|]/.test(cell));
  const advice = isCsv ? "\nFor a table with another separator than tab, add --format csv." : "";
  return new UsageError(unknownField(field, table.file, nearest.cells) + advice);
}

/** The first top row that has the `named` fields. Nothing if the input has no rows. */
export function findHeader(table: TableHead, start: Address, named: readonly string[]): FirstRow | undefined {
  const lacking = (row: TopRow) => named.filter((field) => cellIndex(row.cells, field, table.file) < 0);
  const hasNames = (row: TopRow) => lacking(row).length === 0;
  const seen: TopRow[] = [];
  let unlikely: FirstRow | undefined;
  for (let titles = 0, comments = 0; titles < HEADER_ROWS; titles++) {
    const lines = table.hashedLines(start);
    const { starts, below } = lines;
    const plain = below.find(hasNames);
    if (plain) return { row: plain, isHeader: true, titles, comments: comments + starts.length };

    // A comment may mention the names too. The header is the one that suits the row below.
    const marked = starts.flatMap((line) => markedHeaders(table, line, lines));
    const candidates = marked.filter(hasNames);
    const under = (row: TopRow) => (below.find(({ separator }) => separator === row.separator) ?? row).cells;
    const header = (row: TopRow) => ({ row, isHeader: true, titles, comments: comments + starts.indexOf(row.start) });
    const suited =
      candidates.find((row) => row.cells.length === under(row).length) ??
      candidates.find((row) => row.cells.length >= filledCount(under(row)));
    if (suited) return header(suited);
    unlikely ??= candidates[0] && header(candidates[0]);

    seen.push(...below, ...marked.filter((row) => !latin1Of(row).startsWith("# ")).slice(0, HEADER_ROWS));
    if (below.length === 0) break;
    comments += starts.length;
    start = below[0].next;
  }
  if (unlikely || seen.length === 0) return unlikely;
  const [nearest] = seen.sort((a, b) => lacking(a).length - lacking(b).length || b.cells.length - a.cells.length);
  throw noSuchField(table, nearest, lacking(nearest)[0]);
}

/** Like `findHeader`, but it gives nothing if no row has the fields. Other code then says what is wrong with them. */
export function tryHeader(table: TableHead, start: Address, named: readonly string[]): FirstRow | undefined {
  try {
    return named.length > 0 ? findHeader(table, start, named) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

export function checkText({ start, end }: TopRow, file: string): void {
  if (!isUtf8(bytes.subarray(start, end))) {
    throw new InputError(
      `the header of ${file} is not UTF-8\nName the file's encoding with --encoding, such as gbk or windows-1252.`,
    );
  }
}
