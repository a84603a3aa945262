// Combines on the map side for `-reducer aggregate`. `assembly/long-values.ts` has the layout of a state.
//
// DoubleValueSum is left to the reducer, since a sum of partial sums would change with the splits.
import { type Address, type Column, LONG_STATE_BYTES, LONG_STATE_MARK, LongValue } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, WORD_BYTES } from "../../kernels/memory.ts";
import type { Table } from "../../shuffle/table.ts";

/** Adds a batch to a table. `tableKeys` are its keys with what the shuffle puts before them. */
export type AddPairs = (table: Table, tableKeys: Column, values: Column, count: number) => void;

/** Folds the values of the types that begin with LongValue, and appends all others. */
export function longFolder(keys: Column): AddPairs {
  const [longKeys, otherKeys, otherValues] = [allocateColumn(), allocateColumn(), allocateColumn()];
  const longs = allocate(LongValue.size * BATCH_ROWS);
  return (table, tableKeys, values, count) => {
    const found = kernel.separateLongs(keys, tableKeys, values, count, longKeys, longs, otherKeys, otherValues);
    if (found < count) table.append(otherKeys, otherValues, count - found);
    if (found === 0) return;
    table.put(longKeys, 0, found, LONG_STATE_BYTES);
    kernel.foldLongs(table.states, longs, found);
  };
}

/** The integer in a shuffled value, if that is a state and not text. */
export function foldedLong(start: Address, end: Address): number | bigint | undefined {
  if (end - start !== LONG_STATE_BYTES || bytes[start] !== LONG_STATE_MARK) return undefined;
  const isSmall = view.getInt32(start + 1 + WORD_BYTES, true) === 0;
  return isSmall ? view.getUint32(start + 1, true) : view.getBigInt64(start + 1, true);
}
