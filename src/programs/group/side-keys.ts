import { nearestRank } from "../../core/rank.ts";
import { addDecimals, type Decimal, isLess, orderedNumberText, parseDecimal } from "../../encoding/decimal.ts";
import { cellEnd, cellLength, cellStart } from "../../kernels/columns.ts";
import type { Address, Column } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocate } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Cell, Count } from "../../query/aggregates.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
// The accumulators that have no fixed size. Their values travel as further pairs, whose keys sort just after the
// group's own: the group's fields, the number of the side key, and perhaps the value. So they spill and merge like
// any other pairs.
import { COUNT_BYTES } from "../../shuffle/table.ts";
import type { BatchValues } from "./batch-values.ts";

/** What a batch gives a side key. */
export interface SideValues {
  cells: Column;
  /** One cell is kept for each group, as the pair's value. Otherwise the cell ends the key, and the value counts it. */
  keeps?: "first" | "last";
  /** Writes 1 for each row that has a pair, or returns false if none has. Left out, every cell that isn't empty has. */
  pick?(picked: Address): boolean;
}

export interface SideKey {
  valuesOf(batch: BatchValues): SideValues;
  /**
   * Takes its pair at `row`, and perhaps some that follow in the batch of `count`. Returns the first row that is left.
   * `prefixBytes` is the length of the key before the value.
   */
  take(pairs: Pairs, row: number, count: number, prefixBytes: number): number;
  /** Comes after each group. */
  reset(): void;
}

function countAt(pairs: Pairs, row: number): number {
  return view.getFloat64(cellStart(pairs.values, row), true);
}

export class DistinctTexts implements SideKey, Count {
  value = 0;
  readonly #field: string;

  constructor(field: string) {
    this.#field = field;
  }

  valuesOf({ rows }: BatchValues): SideValues {
    return { cells: rows.field(this.#field) };
  }

  take(pairs: Pairs, row: number, count: number, prefixBytes: number): number {
    const end = kernel.endOfPrefix(pairs.shared, row + 1, count, prefixBytes);
    this.value += pairs.keysBetween(row, end);
    return end;
  }

  reset(): void {
    this.value = 0;
  }

  write(out: RowWriter): void {
    out.count(this.value);
  }
}

/** A field's numbers in order, of which each percentile takes the one at its rank. */
export class OrderedNumbers implements SideKey {
  readonly #field: string;
  readonly #total: Count;
  readonly #wanted: { percent: number; rank: number; text: string | undefined }[] = [];
  #passed = 0;

  constructor(field: string, total: Count) {
    this.#field = field;
    this.#total = total;
  }

  percentile(percent: number): Cell {
    const wanted = this.#wanted[this.#wanted.push({ percent, rank: 0, text: undefined }) - 1];
    return { write: (out) => (wanted.text === undefined ? out.missing() : out.literal(wanted.text)) };
  }

  valuesOf(batch: BatchValues): SideValues {
    return { cells: batch.orderedNumbers(this.#field) };
  }

  take(pairs: Pairs, row: number, count: number, prefixBytes: number): number {
    const passed = this.#passed + countAt(pairs, row);
    let nextRank = Infinity;
    for (const wanted of this.#wanted) {
      if (this.#passed === 0) wanted.rank = nearestRank(wanted.percent, this.#total.value);
      if (passed < wanted.rank) nextRank = Math.min(nextRank, wanted.rank);
      else wanted.text ??= orderedNumberText(bytes, cellStart(pairs.keys, row) + prefixBytes);
    }
    const total = kernel.borrowScratch(COUNT_BYTES);
    view.setFloat64(total, passed, true);
    const left = kernel.addCountsBelow(pairs.values, pairs.shared, row + 1, count, prefixBytes, total, nextRank);
    this.#passed = view.getFloat64(total, true);
    return left;
  }

  reset(): void {
    this.#passed = 0;
    for (const wanted of this.#wanted) wanted.text = undefined;
  }
}

export function foldWide(fold: "sum" | "min" | "max", known: Decimal, value: Decimal, times = 1): Decimal {
  if (fold === "sum") return addDecimals(known, value, times);
  return isLess(known, value) === (fold === "min") ? known : value;
}

/** The numbers of a field that have too many digits for a DecimalState. */
export class WideNumbers implements SideKey {
  /** Nothing if the group has none. */
  folded: Record<"sum" | "min" | "max", Decimal> | undefined;
  readonly #field: string;

  constructor(field: string) {
    this.#field = field;
  }

  valuesOf(batch: BatchValues): SideValues {
    const decimals = batch.decimals(this.#field);
    const pick = (picked: Address) => {
      for (let row = 0; decimals.hasWide && row < batch.rows.count; row++)
        bytes[picked + row] = Number(kernel.isTooWide(decimals.address, row));
      return decimals.hasWide;
    };
    return { cells: decimals.texts, pick };
  }

  take(pairs: Pairs, row: number, _count: number, prefixBytes: number): number {
    const text = bytes.toString("latin1", cellStart(pairs.keys, row) + prefixBytes, cellEnd(pairs.keys, row));
    const value = parseDecimal(text);
    const folded = (this.folded ??= { sum: { digits: 0n, places: 0 }, min: value, max: value });
    for (const fold of ["sum", "min", "max"] as const)
      folded[fold] = foldWide(fold, folded[fold], value, countAt(pairs, row));
    return row + 1;
  }

  reset(): void {
    this.folded = undefined;
  }
}

/** The first or last text of a field. It is held in kernel memory, so that it counts against the cap. */
export class KeptText implements SideKey, Cell {
  readonly #which: "first" | "last";
  readonly #field: string;
  #start: Address = 0;
  #length = 0;
  #capacity = 0;

  constructor(which: "first" | "last", field: string) {
    this.#which = which;
    this.#field = field;
  }

  valuesOf({ rows }: BatchValues): SideValues {
    return { cells: rows.field(this.#field), keeps: this.#which };
  }

  take({ values }: Pairs, row: number): number {
    if (this.#length > 0 && this.#which === "first") return row + 1;
    this.#length = cellLength(values, row);
    if (this.#length > this.#capacity)
      this.#start = allocate((this.#capacity = Math.max(this.#length, 2 * this.#capacity)));
    kernel.copyBytes(this.#start, cellStart(values, row), this.#length);
    return row + 1;
  }

  reset(): void {
    this.#length = 0;
  }

  write(out: RowWriter): void {
    if (this.#length > 0) out.bytes(this.#start, this.#length);
    else out.missing();
  }
}
