// The accumulators that have no fixed size. Their values travel as further pairs, whose keys sort just after the
// group's own: the group's fields, the number of the side key, and perhaps the value. So they spill and merge like
// any other pairs.
import { addDecimals, type Decimal, isLess, parseDecimal, squareOf } from "../../encoding/decimal.ts";
import { cellEnd, cellStart, copyColumn } from "../../kernels/columns.ts";
import { type Address, type Column, DISTINCT } from "../../kernels/exports.ts";
import { bytes, kernel, view } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { Cell } from "../../query/aggregates.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import type { BatchValues } from "./batch-values.ts";

/** What a batch gives a side key. */
export interface SideValues {
  cells: Column;
  /**
   * One cell is kept for each group, as the pair's value, and this tells the table which. Otherwise the cell ends the
   * key.
   */
  keep?: number;
  /** The pair's value counts how often its key came. */
  isCounted?: true;
  /** Writes 1 for each row that has a pair, or returns false if none has. Left out, every cell that isn't empty has. */
  pick?(picked: Address): boolean;
}

export interface SideKey {
  /** The kind of its cells, if the kernels can add up its pairs too. */
  readonly kernelKind?: number;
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

export class DistinctTexts implements SideKey {
  readonly kernelKind = DISTINCT;
  #count = 0;
  readonly #field: string;

  constructor(field: string) {
    this.#field = field;
  }

  valuesOf({ rows }: BatchValues): SideValues {
    return { cells: rows.field(this.#field) };
  }

  take(pairs: Pairs, row: number, count: number, prefixBytes: number): number {
    const end = pairs.endOfPrefix(row, count, prefixBytes);
    this.#count += pairs.keysBetween(row, end);
    return end;
  }

  reset(): void {
    this.#count = 0;
  }

  /** `number` is this side key's. */
  cell(number: number): Cell {
    return { write: (out) => out.count(this.#count), forKernel: () => ({ kind: DISTINCT, side: number }) };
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
    return { cells, pick, isCounted: true };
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
