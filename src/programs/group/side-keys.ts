// The accumulators that have no fixed size. Their values travel as further pairs, whose keys sort just after the
// group's own: the group's fields, the number of the side key, and perhaps the value. So they spill and merge like
// any other pairs.
import { addDecimals, type Decimal, isLess, parseDecimal, squareOf } from "../../encoding/decimal.ts";
import { ORDERED_TIME_BYTES } from "../../formats/times.ts";
import { cellEnd, cellLength, cellStart, copyColumn } from "../../kernels/columns.ts";
import { type Address, type Column, KEEP_FIRST, KEEP_GREATEST, KEEP_LAST, KEEP_LEAST } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocateColumn, allocate, RECORD_ROOM } from "../../kernels/memory.ts";
import type { RowWriter } from "../../output/row-writer.ts";
import type { Cell, Count, Kept } from "../../query/aggregates.ts";
import { markFilled } from "../../query/masks.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { BatchValues } from "./batch-values.ts";

/** What a batch gives a side key. */
export interface SideValues {
  cells: Column;
  /**
   * One cell is kept for each group, as the pair's value, and this tells the table which. Otherwise the cell ends the
   * key, and the value counts it.
   */
  keep?: number;
  /** Writes 1 for each row that has a pair, or returns false if none has. Left out, every cell that isn't empty has. */
  pick?(picked: Address): boolean;
}

export interface SideKey {
  /** Left out if a state adds the pairs. */
  valuesOf?(batch: BatchValues): SideValues;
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

export function foldWide(fold: "sum" | "min" | "max", known: Decimal, value: Decimal, times = 1): Decimal {
  if (fold === "sum") return addDecimals(known, value, times);
  return isLess(known, value) === (fold === "min") ? known : value;
}

const ZERO: Decimal = { digits: 0n, places: 0 };

/** The numbers of a field that have too many digits for a state: for a DecimalState, or for a SquaresState. */
export class WideNumbers implements SideKey {
  /** Nothing if the group has none. */
  folded: Record<"sum" | "min" | "max" | "squares", Decimal> | undefined;
  readonly #field: string;
  readonly #state: "decimal" | "squares";

  constructor(field: string, state: "decimal" | "squares") {
    this.#field = field;
    this.#state = state;
  }

  valuesOf(batch: BatchValues): SideValues {
    const decimals = batch.decimals(this.#field);
    const { rows } = batch;
    const cells = allocateColumn();
    const markTooWide = (picked: Address) => {
      for (let row = 0; row < rows.count; row++) bytes[picked + row] = Number(kernel.isTooWide(decimals.address, row));
      return true;
    };
    const pick = (picked: Address) => {
      const hasAny =
        this.#state === "squares"
          ? Boolean(kernel.pickUnsquared(decimals.address, rows.count, picked))
          : decimals.hasWide && markTooWide(picked);
      if (hasAny) copyColumn(cells, decimals.texts, rows.count);
      return hasAny;
    };
    return { cells, pick };
  }

  take(pairs: Pairs, row: number, _count: number, prefixBytes: number): number {
    const text = bytes.toString("latin1", cellStart(pairs.keys, row) + prefixBytes, cellEnd(pairs.keys, row));
    const value = parseDecimal(text);
    const times = countAt(pairs, row);
    const folded = (this.folded ??= { sum: ZERO, min: value, max: value, squares: ZERO });
    if (this.#state === "squares") folded.squares = addDecimals(folded.squares, squareOf(value), times);
    else for (const fold of ["sum", "min", "max"] as const) folded[fold] = foldWide(fold, folded[fold], value, times);
    return row + 1;
  }

  reset(): void {
    this.folded = undefined;
  }
}

const KEEPS = { first: KEEP_FIRST, last: KEEP_LAST, earliest: KEEP_LEAST, latest: KEEP_GREATEST };

/**
 * One text of a field. For the earliest and the latest, its time stands before it in sortable form. It is held in
 * kernel memory, so that it counts against the cap.
 */
export class KeptText implements SideKey, Cell {
  readonly #keep: number;
  readonly #timeBytes: number;
  readonly #field: string;
  #start: Address = 0;
  #length = 0;
  #capacity = 0;

  constructor(which: Kept, field: string) {
    this.#keep = KEEPS[which];
    this.#timeBytes = which === "earliest" || which === "latest" ? ORDERED_TIME_BYTES : 0;
    this.#field = field;
  }

  valuesOf(batch: BatchValues): SideValues {
    const keep = this.#keep;
    if (this.#timeBytes === 0) return { cells: batch.rows.field(this.#field), keep };
    const { times, withTexts } = batch.stamps(this.#field);
    return { cells: withTexts, keep, pick: (picked) => (markFilled(picked, times, batch.rows.count), true) };
  }

  #isReplacedBy(start: Address, length: number): boolean {
    if (this.#length === 0 || this.#keep === KEEP_LAST) return true;
    if (this.#keep === KEEP_FIRST) return false;
    return kernel.compare(start, length, this.#start, this.#length) < 0 === (this.#keep === KEEP_LEAST);
  }

  take({ values }: Pairs, row: number): number {
    const [start, length] = [cellStart(values, row), cellLength(values, row)];
    if (!this.#isReplacedBy(start, length)) return row + 1;
    if (length > this.#capacity)
      this.#start = allocate((this.#capacity = Math.max(length, Math.min(2 * length, RECORD_ROOM))));
    kernel.copyBytes(this.#start, start, (this.#length = length));
    return row + 1;
  }

  reset(): void {
    this.#length = 0;
  }

  write(out: RowWriter): void {
    if (this.#length > 0) out.bytes(this.#start + this.#timeBytes, this.#length - this.#timeBytes);
    else out.missing();
  }
}
