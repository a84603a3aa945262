// Writes pairs as rows of the columns that a job names. A pair that does not fit them fails the job, since its cells
// would stand under the wrong names.
import { counted } from "../../core/wording.ts";
import { isList, isPlain, toJson } from "../../encoding/json.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { MAX_NESTING } from "../../kernels/exports.ts";
import { OUTPUT_FORMATS } from "../../output/formats.ts";
import { pairWriter, writeCells, type WritePair } from "../../output/pair-writer.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import { showKey } from "./key-layout.ts";

type Members = Record<string, unknown>;

function hasMembers(item: unknown): item is Members {
  if (typeof item !== "object" || item === null) return false;
  return isPlain(item) || !("toJSON" in item || Symbol.iterator in item);
}

/** In the object's own order. That is refused if it puts a member beside the column of its name. */
function addMembers(cells: unknown[], object: Members, columns: readonly string[]): void {
  for (const [name, member] of Object.entries(object)) {
    const column = columns[cells.length];
    if (column !== undefined && column !== name && columns.includes(name, cells.length))
      throw new TypeError(`the member "${name}" of ${showKey(object)} would be in the column "${column}"`);
    cells.push(member);
  }
}

function addCells(cells: unknown[], item: unknown, columns: readonly string[], depth = 0): void {
  if (hasMembers(item)) addMembers(cells, item, columns);
  else if (!isList(item) || depth === MAX_NESTING) cells.push(item);
  else for (const inner of item) addCells(cells, inner, columns, depth + 1);
}

/** An object that ends the row goes by name, if it has a member for each column left, or a column for each member. */
function withLast(cells: unknown[], last: unknown, columns: readonly string[]): unknown[] {
  const left = columns.slice(cells.length);
  const goesByName =
    hasMembers(last) &&
    left.length > 0 &&
    (left.every((name) => Object.hasOwn(last, name)) || Object.keys(last).every((name) => left.includes(name)));
  if (goesByName) for (const name of left) cells.push(Object.hasOwn(last, name) ? last[name] : undefined);
  else addCells(cells, last, columns);
  return cells;
}

function cellsOf(key: unknown, value: unknown, columns: readonly string[]): unknown[] {
  if (value === undefined) {
    const cells = withLast([], key, columns);
    return cells.length === columns.length - 1 ? [...cells, undefined] : cells;
  }
  // A null key is no cell if the value fills the row, or brings the first column itself.
  if (key === null || key === undefined) {
    const isWholeRow = hasMembers(value)
      ? Object.hasOwn(value, columns[0]) || Object.keys(value).length === columns.length
      : withLast([], value, columns).length === columns.length;
    if (isWholeRow) return withLast([], value, columns);
  }
  const cells: unknown[] = [];
  addCells(cells, key, columns);
  return withLast(cells, value, columns);
}

/** Throws unless there is just one cell for each column. */
export function checkedCells(key: unknown, value: unknown, columns: readonly string[]): unknown[] {
  const cells = cellsOf(key, value, columns);
  if (cells.length === columns.length) return cells;
  throw new TypeError(
    `the job has ${counted(columns.length, "column")}, and the pair ${showKey([key, value])} makes ${counted(cells.length, "cell")}`,
  );
}

function writeCell(row: RowWriter, cell: unknown): void {
  if (row.style === "jsonl") row.literal(toJson(cell));
  else if (isList(cell)) row.text(toJson(cell));
  else writeCells(row, cell);
}

/** Writes to the task's own output. */
export function partWriter(task: TaskContext): WritePair {
  const row = task.output();
  const { columns } = task.task.step;
  if (!columns || OUTPUT_FORMATS[row.style].isIntermediate) return pairWriter(row);
  return (key, value) => {
    for (const cell of checkedCells(key, value, columns)) writeCell(row, cell);
    row.endRow();
  };
}
