// Gives each row of a batch the key of its bucket. A missing value has a bucket of its own, with an empty key.
import { parseDecimal } from "../../encoding/decimal.ts";
import { numberParser } from "../../formats/numbers.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { bucketOrigin } from "../../formats/time-zone.ts";
import { timeField } from "../../formats/times.ts";
import {
  cellLength,
  cellStart,
  cellText,
  copyColumn,
  setCell,
  setCellText,
  setDoubleCells,
} from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { BatchValues } from "./batch-values.ts";
import { numberBound, timeBound, timeText } from "./bucket-bounds.ts";
import { areNumberBuckets, type Buckets, type NumberBuckets, type TimeBuckets } from "./keys.ts";

/** Two numbers of up to so many digits are equal if their doubles are. */
const SAFE_DIGITS = 15;
const SAFE_WHOLE = 10 ** SAFE_DIGITS;
const SECOND_MS = 1000;

/** The key is the bucket's name, which sorts as the time does. */
function timeKeys(batch: BatchValues, field: string, buckets: TimeBuckets): Column {
  const { rows } = batch;
  const column = allocateColumn();
  const { values, parse } = timeField(rows, field);
  batch.addParser(() => {
    if (!parse()) return false;
    const { zone } = rows;
    const isEven = zone.isUtc && buckets.kind === "time";
    if (isEven && kernel.nameEvenBuckets(column, values.byteOffset, rows.count, buckets.ms, bucketOrigin(buckets.ms)))
      return true;
    // Logs are nearly in time order, so a bucket's text mostly serves the next rows too.
    let previous = NaN;
    for (let row = 0; row < rows.count;) {
      const time = values[row];
      const bound = Number.isNaN(time) ? NaN : timeBound(buckets, zone, time);
      if (bound === previous) setCell(column, row, cellStart(column, row - 1), cellLength(column, row - 1));
      else if (Number.isNaN(bound)) setCellText(column, row, "");
      else if (!kernel.setTimeName(column, row, bound)) setCellText(column, row, timeText(bound));
      previous = bound;
      // Buckets may differ in length, so it is sure only that none begins within a second.
      const least = Math.floor(time / SECOND_MS) * SECOND_MS;
      const limit = least + SECOND_MS;
      if (values[++row] < limit && values[row] >= least)
        row = kernel.repeatCell(column, row, rows.count, values.byteOffset, least, limit);
    }
    return true;
  });
  return column;
}

/** Returns a function that gives the lower bound of a double's bucket, or NaN where doubles are not exact enough. */
function quickBound(buckets: NumberBuckets): (value: number) => number {
  if (buckets.kind === "log")
    return (value) => (value < 1 ? 0 : value < 2 ** 32 ? (2 ** 31) >>> Math.clz32(value) : NaN);
  const { digits, places } = parseDecimal(buckets.width);
  const [units, scale] = [Number(digits), places <= SAFE_DIGITS ? 10 ** places : NaN];
  const boundOf = (bucket: number) => (bucket * units) / scale;
  return (value) => {
    const guess = Math.floor((value * scale) / units);
    if (!((Math.abs(guess) + 2) * units < SAFE_WHOLE)) return NaN;
    return boundOf(guess - Number(boundOf(guess) > value) + Number(boundOf(guess + 1) <= value));
  };
}

/** The key is the bucket's lower bound as `orderNumbers` gives it. */
function numberKeys(batch: BatchValues, field: string, buckets: NumberBuckets): Column {
  const { rows } = batch;
  const [texts, keys] = [allocateColumn(), allocateColumn()];
  const [address, values] = allocateDoubles();
  const parse = numberParser(rows, field, (numbers) => {
    kernel.parseDoubles(numbers, rows.count, address);
    copyColumn(texts, numbers, rows.count);
  });
  const boundOf = quickBound(buckets);
  batch.addParser(() => {
    if (!parse()) return false;
    // Each text is replaced by its bucket's bound: here if that takes exact arithmetic, and otherwise from its double.
    for (let row = 0; row < rows.count; row++) {
      if (Number.isNaN(values[row])) continue;
      values[row] = cellLength(texts, row) <= SAFE_DIGITS ? boundOf(values[row]) : NaN;
      if (Number.isNaN(values[row])) setCellText(texts, row, numberBound(buckets, cellText(texts, row)));
    }
    setDoubleCells(texts, values, rows.count);
    kernel.orderNumbers(texts, rows.count, keys, false);
    return !rows.settle(() => `the bucket of ${field} begins at a number of too many digits`);
  });
  return keys;
}

export function bucketKeys(batch: BatchValues, field: string, buckets: Buckets): Column {
  return areNumberBuckets(buckets) ? numberKeys(batch, field, buckets) : timeKeys(batch, field, buckets);
}
