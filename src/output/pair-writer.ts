// Writes a job's keys and values as rows.
import { KIB } from "../core/units.ts";
import { Cursor } from "../encoding/cursor.ts";
import { isList, toJson } from "../encoding/json.ts";
import { writeValue } from "../encoding/values.ts";
import { MAX_NESTING } from "../kernels/exports.ts";
import { bytes } from "../kernels/kernel.ts";
import { allocate } from "../kernels/memory.ts";
import { OUTPUT_FORMATS } from "./formats.ts";
import type { RowWriter } from "./row-writer.ts";

const HANDOVER_BYTES = 16 * KIB;

export type WritePair = (key: unknown, value?: unknown) => void;

export function writeCells(row: RowWriter, item: unknown, depth = 0): void {
  if (typeof item === "string") row.text(item);
  else if (typeof item === "number") row.double(item);
  else if (item === null || item === undefined) row.missing();
  else if (isList(item) && depth < MAX_NESTING) {
    if (item.length === 0) row.missing();
    for (const inner of item) writeCells(row, inner, depth + 1);
  } else if (item instanceof Uint8Array) row.content(item);
  else if (item instanceof Date) row.text(item.toJSON() ?? "");
  else if (typeof item === "object") row.text(toJson(item, false, depth));
  else row.literal(toJson(item));
}

function widthOf(item: unknown, depth = 0): number {
  if (!isList(item) || depth === MAX_NESTING) return 1;
  return [...item].reduce<number>((width, inner) => width + widthOf(inner, depth + 1), 0) || 1;
}

function columnNames(side: string, item: unknown): string[] {
  if (item === undefined) return [];
  const width = widthOf(item);
  return width <= 1 ? [side] : Array.from({ length: width }, (_, index) => `${side}${index + 1}`);
}

/** A pair is one cell. It is encoded in kernel memory, which saves a copy, unless it outgrows the room there. */
function handoverWriter(row: RowWriter): WritePair {
  const start = allocate(HANDOVER_BYTES);
  const room = bytes.subarray(start, start + HANDOVER_BYTES);
  let encoded = new Cursor(room);
  return (key, value) => {
    encoded.at = 0;
    writeValue(encoded, [key, value]);
    if (encoded.bytes === room) row.bytes(start, encoded.at);
    else {
      row.content(encoded.bytes.subarray(0, encoded.at));
      encoded = new Cursor(room);
    }
    row.endRow();
  };
}

export function pairWriter(row: RowWriter): WritePair {
  if (OUTPUT_FORMATS[row.style].isIntermediate) return handoverWriter(row);
  if (row.style === "jsonl") {
    row.nameColumns(["key", "value"]);
    return (key, value) => {
      row.literal(toJson(key));
      if (value !== undefined) row.literal(toJson(value));
      row.endRow();
    };
  }
  return (key, value) => {
    const hasKey = isWritten(row, key);
    if (!hasKey && !isWritten(row, value)) return;
    if (row.rowCount === 0) row.nameColumns([...columnNames("key", key), ...columnNames("value", value)]);
    if (hasKey) writeCells(row, key);
    endPair(row, value);
  };
}

/** As on Hadoop, text leaves out a side that is null, with its tab. In a table it stays as an empty cell. */
function isWritten(row: RowWriter, item: unknown): boolean {
  return item !== undefined && (item !== null || row.style !== "text");
}

/** Whether the next row may begin with its key's UTF-8, by `row.bytes`. The first row names the columns. */
export function takesKeyBytes(row: RowWriter): boolean {
  return row.rowCount > 0 && (row.style === "text" || row.style === "tsv");
}

/** Ends a row that has its key. */
export function endPair(row: RowWriter, value: unknown): void {
  if (isWritten(row, value)) writeCells(row, value);
  row.endRow();
}
