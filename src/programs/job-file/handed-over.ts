// Reads the pairs that the step before has written. Each is a row of one cell.
import { Cursor } from "../../encoding/cursor.ts";
import { readValue } from "../../encoding/values.ts";
import { cellLength, cellStart } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { bytes } from "../../kernels/kernel.ts";

export const PAIR_FIELD = "1";

const from = new Cursor(bytes);

export function handedOverPairs(column: Column, count: number): [key: unknown, value: unknown][] {
  const pairs: unknown[] = [];
  for (let row = 0; row < count; row++) pairs.push(readValue(from, cellStart(column, row), cellLength(column, row)));
  return pairs as [unknown, unknown][];
}
