// Writes a job's keys and values as rows.
import { Cursor } from "../encoding/cursor.ts";
import { toJson } from "../encoding/json.ts";
import { writeValue } from "../encoding/values.ts";
import type { RowWriter } from "./row-writer.ts";

export type WritePair = (key: unknown, value?: unknown) => void;

function writeCells(row: RowWriter, item: unknown): void {
  if (typeof item === "string") row.text(item);
  else if (typeof item === "number" && item >= 0 && Number.isSafeInteger(item)) row.count(item);
  else if (item === null || item === undefined) row.missing();
  else if (typeof item === "function" || typeof item === "symbol")
    throw new TypeError(`a ${typeof item} can't be written`);
  else if (typeof item !== "object") row.literal(String(item));
  else if (Array.isArray(item)) {
    if (item.length === 0) row.missing();
    for (const inner of item) writeCells(row, inner);
  } else if (item instanceof Uint8Array) row.content(item);
  else if (item instanceof Promise) throw new TypeError("a promise can't be written; await it first");
  else row.text(item instanceof Date ? item.toISOString() : toJson(item));
}

function columnNames(side: string, item: unknown): string[] {
  if (item === undefined) return [];
  const width = Array.isArray(item) ? item.flat(Infinity).length : 1;
  return width <= 1 ? [side] : Array.from({ length: width }, (_, index) => `${side}${index + 1}`);
}

export function pairWriter(row: RowWriter): WritePair {
  if (row.style === "handover") {
    const encoded = new Cursor();
    return (key, value) => {
      encoded.at = 0;
      writeValue(encoded, [key, value]);
      row.content(encoded.bytes.subarray(0, encoded.at));
      row.endRow();
    };
  }
  if (row.style === "jsonl") {
    row.nameColumns(["key", "value"]);
    return (key, value) => {
      row.literal(toJson(key));
      if (value !== undefined) row.literal(toJson(value));
      row.endRow();
    };
  }
  // As on Hadoop, text leaves out a side that is null, with its tab. In a table it stays as an empty cell.
  const isLeftOut =
    row.style === "text"
      ? (item: unknown) => item === null || item === undefined
      : (item: unknown) => item === undefined;
  return (key, value) => {
    if (row.rowCount === 0) row.nameColumns([...columnNames("key", key), ...columnNames("value", value)]);
    if (!isLeftOut(key)) writeCells(row, key);
    else if (isLeftOut(value)) return;
    if (!isLeftOut(value)) writeCells(row, value);
    row.endRow();
  };
}
