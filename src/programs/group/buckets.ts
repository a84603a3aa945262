// Gives each row of a batch the key of its bucket. A missing value has a bucket of its own, with an empty key.
import { parseDecimal } from "../../encoding/decimal.ts";
import { numberParser } from "../../formats/numbers.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { timeField } from "../../formats/times.ts";
import { cellBytes, cellLength, cellStart, cellText, copyColumn, setCell, setCellText } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS } from "../../kernels/memory.ts";
import type { BatchValues } from "./batch-values.ts";
import { numberBound, timeBound, timeText } from "./bucket-bounds.ts";
import { areNumberBuckets, type Buckets, type NumberBuckets, type TimeBuckets } from "./keys.ts";

/** Two numbers of up to so many digits are equal if their doubles are. */
const SAFE_DIGITS = 15;
const SAFE_WHOLE = 10 ** SAFE_DIGITS;
const SECOND_MS = 1000;
const KNOWN_BOUNDS = 16_384;
/** Room for a length, a sign, a zero, a point and those digits. */
const BOUND_BYTES = SAFE_DIGITS + 4;

/** The key is the bucket's name, which sorts as the time does. */
function timeKeys(batch: BatchValues, field: string, buckets: TimeBuckets): Column {
  const { rows } = batch;
  const column = allocateColumn();
  const { values, parse } = timeField(rows, field);
  batch.addParser(() => {
    if (!parse()) return false;
    const { zone } = rows;
    // Logs are nearly in time order, so a bucket's text mostly serves the next rows too.
    let previous = NaN;
    for (let row = 0; row < rows.count;) {
      const time = values[row];
      const bound = Number.isNaN(time) ? NaN : timeBound(buckets, zone, time);
      if (bound === previous) setCell(column, row, cellStart(column, row - 1), cellLength(column, row - 1));
      else if (Number.isNaN(bound)) setCellText(column, row, "");
      else if (!kernel.setTimeName(column, row, bound)) setCellText(column, row, timeText(bound));
      previous = bound;
      // Where buckets differ in length, it is sure only that none begins within a second.
      const isEven = zone.isUtc && buckets.kind === "time";
      const least = isEven ? bound : Math.floor(time / SECOND_MS) * SECOND_MS;
      const limit = least + (isEven ? buckets.ms : SECOND_MS);
      if (values[++row] < limit && values[row] >= least)
        row = kernel.repeatCell(column, row, rows.count, values.byteOffset, least, limit);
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

/** The bounds of numbered buckets, as text in kernel memory, since working one out exactly is slow. */
class BoundTexts {
  readonly #start = allocate(KNOWN_BOUNDS * BOUND_BYTES);
  /** Each place begins with the length of its text. */
  readonly #places = new Map<number, Address>();

  /** Comes between batches, whose cells point here. */
  makeRoom(): void {
    if (this.#places.size > KNOWN_BOUNDS - BATCH_ROWS) this.#places.clear();
  }

  copyTo(column: Column, row: number, bucket: number): boolean {
    const place = this.#places.get(bucket);
    if (place !== undefined) setCell(column, row, place + 1, bytes[place]);
    return place !== undefined;
  }

  remember(bucket: number, column: Column, row: number): void {
    const place = this.#start + this.#places.size * BOUND_BYTES;
    bytes[place] = cellBytes(column, row).copy(bytes, place + 1);
    this.#places.set(bucket, place);
  }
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
  const bounds = new BoundTexts();
  batch.addParser(() => {
    if (!parse()) return false;
    // Each text gives way to its bucket's bound.
    bounds.makeRoom();
    for (let row = 0; row < rows.count; row++) {
      if (Number.isNaN(values[row])) continue;
      const number = cellLength(texts, row) <= SAFE_DIGITS ? numberOf(values[row]) : NaN;
      if (bounds.copyTo(texts, row, number)) continue;
      setCellText(texts, row, numberBound(buckets, cellText(texts, row)));
      if (!Number.isNaN(number)) bounds.remember(number, texts, row);
    }
    kernel.orderNumbers(texts, rows.count, keys, false);
    return !rows.settle(() => `the bucket of ${field} begins at a number of too many digits`);
  });
  return keys;
}

export function bucketKeys(batch: BatchValues, field: string, buckets: Buckets): Column {
  return areNumberBuckets(buckets) ? numberKeys(batch, field, buckets) : timeKeys(batch, field, buckets);
}
