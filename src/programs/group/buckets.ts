// Gives each row of a batch the key of its bucket. A missing value has a bucket of its own, with an empty key.
import { parseDecimal } from "../../encoding/decimal.ts";
import { numberParser } from "../../formats/numbers.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { timeField } from "../../formats/times.ts";
import { cellLength, cellStart, cellText, copyColumn, setCell, setCellText } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { BatchValues } from "./batch-values.ts";
import { numberBound, timeBound, timeText } from "./bucket-bounds.ts";
import { areNumberBuckets, type Buckets, type NumberBuckets, type TimeBuckets } from "./keys.ts";

/** Two numbers of up to so many digits are equal if their doubles are. */
const SAFE_DIGITS = 15;
const SAFE_WHOLE = 10 ** SAFE_DIGITS;

/** The key is the bucket's name, which sorts as the time does. */
function timeKeys(batch: BatchValues, field: string, buckets: TimeBuckets): Column {
  const { rows } = batch;
  const column = allocateColumn();
  const { values, parse } = timeField(rows, field);
  batch.addParser(() => {
    if (!parse()) return false;
    const { zone } = rows;
    // Logs are nearly in time order, so a bucket's text mostly serves the next row too.
    let previous = NaN;
    for (let row = 0; row < rows.count; row++) {
      const bound = Number.isNaN(values[row]) ? NaN : timeBound(buckets, zone, values[row]);
      if (bound === previous) setCell(column, row, cellStart(column, row - 1), cellLength(column, row - 1));
      else setCellText(column, row, Number.isNaN(bound) ? "" : timeText(bound));
      previous = bound;
    }
    return true;
  });
  return column;
}

/** Returns a function that numbers the bucket of a double, or gives NaN where doubles are not exact enough for that. */
function bucketNumbering(buckets: NumberBuckets): (value: number) => number {
  if (buckets.kind === "log") return (value) => (value < 1 ? 0 : value < 2 ** 32 ? 32 - Math.clz32(value) : NaN);
  const { digits, places } = parseDecimal(buckets.width);
  const [units, scale] = [Number(digits), places <= SAFE_DIGITS ? 10 ** places : NaN];
  return (value) => {
    const guess = Math.floor((value * scale) / units);
    if (!((Math.abs(guess) + 1) * units < SAFE_WHOLE)) return NaN;
    return guess - Number((guess * units) / scale > value) + Number(((guess + 1) * units) / scale <= value);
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
  const numberOf = bucketNumbering(buckets);
  const firstRows = new Map<number, number>();
  batch.addParser(() => {
    if (!parse()) return false;
    // Each text gives way to its bound, which is worked out once for each bucket of the batch.
    firstRows.clear();
    for (let row = 0; row < rows.count; row++) {
      if (Number.isNaN(values[row])) continue;
      const number = cellLength(texts, row) <= SAFE_DIGITS ? numberOf(values[row]) : NaN;
      const first = firstRows.get(number);
      if (first !== undefined) setCell(texts, row, cellStart(texts, first), cellLength(texts, first));
      else setCellText(texts, row, numberBound(buckets, cellText(texts, row)));
      if (first === undefined && !Number.isNaN(number)) firstRows.set(number, row);
    }
    kernel.orderNumbers(texts, rows.count, keys, false);
    return !rows.settle(() => `the bucket of ${field} begins at a number of too many digits`);
  });
  return keys;
}

export function bucketKeys(batch: BatchValues, field: string, buckets: Buckets): Column {
  return areNumberBuckets(buckets) ? numberKeys(batch, field, buckets) : timeKeys(batch, field, buckets);
}
