// What the readers of numbers and of times share.
import { excerpt } from "../core/wording.ts";
import { cellText } from "../kernels/columns.ts";
import type { Address, Column } from "../kernels/exports.ts";
import { doubles, kernel } from "../kernels/kernel.ts";
import { allocate, BATCH_ROWS, DOUBLE_BYTES } from "../kernels/memory.ts";
import { markerBlanker } from "./markers.ts";
import { clearVerdicts, type Rows } from "./rows.ts";

/** Fills an array of its own from the batch. Returns false if that took bad rows out, which outdates the array. */
export type Parser = () => boolean;

/** Runs all parsers until they have read the same rows. */
export function parseAll(parsers: readonly Parser[]): void {
  while (!parsers.every((parse) => parse()));
}

/**
 * `read` judges the cells that it can't take as bad, and `fault` says what such a text is. A marker of a missing value
 * must be among those: `read` then runs again, on a copy of the column in which the markers are empty.
 */
export function fieldParser(
  rows: Rows,
  field: string,
  cells: Column,
  read: (cells: Column) => void,
  fault: (text: string, verdict: number) => string,
): Parser {
  const reason = (row: number, verdict: number) => {
    const text = cellText(cells, row);
    return `${field} is "${excerpt(text)}", which is ${fault(text, verdict)}`;
  };
  const withoutMarkers = markerBlanker(rows, field, cells);
  // A column is not searched for markers until it has had a cell that `read` refused.
  let isClean = true;
  return () => {
    if (isClean) {
      read(cells);
      if (kernel.allKept(rows.count)) return true;
      isClean = false;
      clearVerdicts();
    }
    read(withoutMarkers());
    return !rows.settle(reason);
  };
}

export interface Doubles {
  /** NaN for a missing value. */
  values: Float64Array;
  parse: Parser;
}

export interface Ordered {
  column: Column;
  parse: Parser;
}

export function allocateDoubles(): [Address, Float64Array] {
  const address = allocate(DOUBLE_BYTES * BATCH_ROWS);
  return [address, doubles.subarray(address / DOUBLE_BYTES, address / DOUBLE_BYTES + BATCH_ROWS)];
}
