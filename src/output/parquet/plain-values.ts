// Writes the cells that are not null in Parquet's plain encoding.
import { cellLength, cellText } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { DOUBLE_BYTES, SLACK_BYTES, WORD_BYTES } from "../../kernels/memory.ts";
import type { ColumnType } from "./column-types.ts";
import { WIDE_DECIMAL_BYTES } from "./spec.ts";

export const INT64_BYTES = BigInt64Array.BYTES_PER_ELEMENT;

function writeEach(to: Address, cells: Column, count: number, write: (at: Address, text: string) => Address): Address {
  for (let row = 0; row < count; row++) to = write(to, cellText(cells, row));
  return to;
}

function writeDouble(at: Address, text: string): Address {
  view.setFloat64(at, Number(text), true);
  return at + DOUBLE_BYTES;
}

/** Big-endian, unlike all else. */
function writeWideDecimal(at: Address, text: string, places: number): Address {
  const [whole, fraction = ""] = text.split(".");
  const scaled = BigInt(whole + fraction.padEnd(places, "0"));
  view.setBigInt64(at, scaled >> 64n);
  view.setBigInt64(at + INT64_BYTES, scaled);
  return at + WIDE_DECIMAL_BYTES;
}

/** A bit for each, from the lowest up. */
function writeBooleans(to: Address, cells: Column, count: number): Address {
  kernel.clearBytes(to, count);
  for (let row = 0; row < count; row++)
    if (cellLength(cells, row) === "true".length) bytes[to + (row >> 3)] |= 1 << (row & 7);
  return to + Math.ceil(count / 8);
}

function write(to: Address, cells: Column, count: number, { name, places }: ColumnType, range: Address): Address {
  switch (name) {
    case "text":
    case "binary":
      return kernel.writeByteArrays(to, cells, count);
    case "boolean":
      return writeBooleans(to, cells, count);
    case "double":
      return writeEach(to, cells, count, writeDouble);
    case "wide decimal":
      return writeEach(to, cells, count, (at, text) => writeWideDecimal(at, text, places));
    default: {
      const areTimes = name !== "integer" && name !== "decimal";
      return kernel.writeIntegers(
        to,
        cells,
        count,
        areTimes,
        places,
        name === "date" ? WORD_BYTES : INT64_BYTES,
        range,
      );
    }
  }
}

/** The result lies in scratch memory. Types that are stored as integers widen the two i64 at `range`. */
export function plainValues(cells: Column, count: number, type: ColumnType, range: Address): Uint8Array {
  const mostBytes = kernel.totalLength(cells, count) + count * WIDE_DECIMAL_BYTES;
  const start = kernel.borrowScratch(mostBytes + SLACK_BYTES);
  return bytes.subarray(start, write(start, cells, count, type, range));
}
