// Tells whether a table begins with a header or with a record, when the job names no field but by number.
import { excerpt } from "../core/wording.ts";
import type { Address } from "../kernels/exports.ts";
import { isValue, type Kind, kindOf } from "./cell-kind.ts";
import { HEADER_ROWS } from "./detect.ts";
import { type FirstRow, markedHeaders } from "./header.ts";
import type { ReadSpec } from "./spec.ts";
import { filledCount, type HashedLines, latin1Of, type TableHead, type TopRow } from "./table-head.ts";

/** "likely" rests on mixed signs, and "unknown" on none: there is no column of numbers or times. */
type Role = "header" | "likely header" | "record" | "unknown";

/** What one column says of its top cell. A few stray cells, such as a repeated header, don't spoil a column. */
function signOf(top: Kind, below: Kind[], isFirst: boolean): "name" | "weak name" | "value" | undefined {
  const filled = below.filter((kind) => kind !== "missing");
  const values: Kind[] = filled.filter(isValue);
  if (2 * values.length < filled.length) return undefined;
  if (values.length === 0) return isValue(top) ? "value" : undefined;
  // A column of the rows' numbers often has no name.
  if (top === "missing") return isFirst ? undefined : "value";
  if (values.includes(top)) return "value";
  return values.length === filled.length ? "name" : "weak name";
}

function roleOf(table: TableHead, row: TopRow, positions: readonly string[]): Role {
  const below = table.rowsBelow(row).filter((cells) => String(cells) !== String(row.cells));
  const width = Math.max(row.cells.length, ...below.map((cells) => cells.length));
  const names = row.cells.map((cell) => cell.trim());
  if (positions.some((field) => Number(field) > width && names.includes(field))) return "header";
  const signs = row.cells.map((cell, index) => {
    const kinds = below.map((cells) => kindOf(cells[index]));
    return signOf(kindOf(cell), kinds, index === 0);
  });
  if (signs.includes("value")) return signs.includes("name") ? "likely header" : "record";
  return signs.some(Boolean) ? "header" : "unknown";
}

/** A row of names over a row with a value needs no further look, which spares a slow pipe the wait for more. */
function isEvidentHeader(table: TableHead, row: TopRow): boolean {
  if (row.cells.some((cell) => kindOf(cell) !== "text")) return false;
  const [below = []] = table.rowsBelow(row, row.separator, 1);
  return below.length === row.cells.length && below.some((cell) => isValue(kindOf(cell)));
}

/** The rows below are clearly wider. One cell without a name is common in a header, over the rows' numbers. */
function looksLikeTitle(table: TableHead, readings: TopRow[]): boolean {
  const [row] = readings;
  const filled = filledCount(row.cells);
  if (filled > 2 && filled === row.cells.length) return false;
  return (row.cells.length > 1 ? [row] : readings).some(({ separator }) => {
    const widths = table.rowsBelow(row, separator).map(filledCount);
    return widths.sort((a, b) => a - b)[widths.length >> 1] > filled + Number(filled > 1 || !row.cells[0].trim());
  });
}

interface SecondRow {
  cells: string[];
  /** The columns of numbers or times above which it has text. */
  namedColumns: number[];
}

/** The row below this one, if it has no value of its own, and text above a column of values. */
function secondHeaderRow(table: TableHead, row: TopRow): SecondRow | undefined {
  const [cells = [], ...below] = table.rowsBelow(row).filter((other) => String(other) !== String(row.cells));
  const kinds = cells.map((cell) => kindOf(cell));
  if (kinds.some(isValue)) return undefined;
  const namedColumns = [...kinds.keys()].filter((index) => {
    const column = below.map((other) => kindOf(other[index]));
    return signOf(kinds[index], column, index === 0) === "name";
  });
  return namedColumns.length > 0 ? { cells, namedColumns } : undefined;
}

/**
 * A spreadsheet names a group of columns in its first cell alone, and the second row has a name for each column. A
 * record may have a word such as `absent` for a number, and a header may lack a name, so neither is enough by itself.
 */
function namesGroups(first: TopRow, { cells, namedColumns }: SecondRow): boolean {
  const names = cells.slice(0, cells.findLastIndex((cell) => cell.trim()) + 1);
  const namesEach = new Set(names).size === names.length && names.slice(1).every((name) => kindOf(name) === "text");
  return namesEach && namedColumns.length > 1 && namedColumns.some((index) => index > 0 && !first.cells[index]?.trim());
}

/** The first row that is no comment, or if all begin with #, the last of those. */
function usualRow(table: TableHead, { starts, below }: HashedLines): TopRow | undefined {
  return below[0] ?? (starts.length > 0 ? table.readings(starts.at(-1)!)[0] : undefined);
}

interface Candidate extends Pick<FirstRow, "row" | "comments"> {
  role: Role;
}

/** A line that begins with # and fits the table may be a comment, the header or a record. */
function chooseRow(table: TableHead, lines: HashedLines, usual: TopRow, positions: readonly string[]): Candidate {
  const fitting = lines.starts.flatMap((start, comments) => {
    const row = markedHeaders(table, start, lines).find(({ separator }) => separator === usual.separator)!;
    return row.cells.length === usual.cells.length ? { row, comments } : [];
  });
  const plain = lines.below.slice(0, 1).map((row) => ({ row, comments: lines.starts.length }));
  const candidates = [...fitting.slice(0, 1), ...fitting.slice(1).slice(-1), ...plain].map((candidate) => ({
    ...candidate,
    role: roleOf(table, candidate.row, positions),
  }));
  return (
    candidates.findLast(({ role }) => role === "header") ??
    candidates.findLast(({ role }) => role === "likely header") ??
    candidates.find(({ role }) => role === "record") ??
    candidates.find(({ row }) => !latin1Of(row).startsWith("# ")) ??
    candidates.at(-1) ?? { row: usual, comments: 0, role: "unknown" }
  );
}

const USUAL_ADVICE = { ifRecord: "add --no-header", ifHeader: "add --has-header" };

function choiceOf({ row, role }: Candidate, { ifRecord, ifHeader } = USUAL_ADVICE): FirstRow["choice"] {
  const took = `took "${excerpt(row.cells.join(row.separator))}" for`;
  if (role === "header") return { sentence: `${took} the header, since it names the columns below`, isInDoubt: false };
  const sentence =
    role === "record"
      ? `${took} a record, since it has numbers or times like the rows below; if it is the header, ${ifHeader}`
      : `${took} the header; if it is a record, ${ifRecord}`;
  return { sentence, isInDoubt: true };
}

function doubtOfSecondRow({ separator }: TopRow, { cells }: SecondRow): FirstRow["choice"] {
  const took = `took "${excerpt(cells.join(separator))}" for a record, though it has text above numbers or times`;
  return { sentence: `${took}; if it is the header, name one of its columns in the command`, isInDoubt: true };
}

/** `positions` are the fields that the job names. Nothing if the input has no rows. */
export function findFirstRow(
  table: TableHead,
  start: Address,
  positions: readonly string[],
  { noHeader, hasHeader, guessesHeader, firstRowAdvice }: ReadSpec,
): FirstRow | undefined {
  let first: FirstRow | undefined;
  for (let titles = 0, comments = 0; titles < HEADER_ROWS; titles++) {
    const lines = table.hashedLines(start);
    const usual = usualRow(table, lines);
    if (!usual) break;
    if (noHeader) return { row: usual, isHeader: false, titles, comments };
    const isEvident = lines.starts.length === 0 && usual.cells.length > 1 && isEvidentHeader(table, usual);
    const chosen: Candidate = isEvident
      ? { row: usual, comments: 0, role: "header" }
      : chooseRow(table, lines, usual, positions);
    const isHeader = hasHeader || chosen.role !== "record";
    const found: FirstRow = isHeader
      ? { row: chosen.row, isHeader, titles, comments: comments + chosen.comments }
      : { row: usual, isHeader, titles: 0, comments: 0 };
    const second = isEvident || hasHeader ? undefined : secondHeaderRow(table, found.row);
    if (!hasHeader)
      found.choice = second && isHeader ? doubtOfSecondRow(found.row, second) : choiceOf(chosen, firstRowAdvice);
    first ??= found;
    const isAboveHeader = () => (second && namesGroups(usual, second)) || looksLikeTitle(table, lines.below);
    if (isEvident || chosen.row !== usual || !isAboveHeader()) {
      // A narrow row may be a record too. Only a header below it shows it to be a title.
      const isSure = chosen.role === "header" || chosen.role === "likely header";
      return isSure || (isHeader && (hasHeader || guessesHeader)) ? found : first;
    }
    comments += lines.starts.length;
    start = usual.next;
  }
  return first;
}
