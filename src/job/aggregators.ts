// Aggregators are descriptions. The engine picks the quickest way to compute each, on both sides of the shuffle.

declare const types: unique symbol;
/** In an aggregator's result type: whatever type the values have… */
export type ValueType = { readonly [types]: "value" };
/** …the same without null and undefined… */
export type PresentType = { readonly [types]: "present" };
/** …and null, if values can be missing. */
export type NullIfMissing = { readonly [types]: "null" };

/** The four functions of an aggregator of your own. A state must be something that a job could emit as a value. */
export interface Folding<Value, State, Result> {
  init(): State;
  /** Returns the new state, which may be the old one, changed. */
  add(state: State, value: Value): State;
  /** `earlier` stands for values that came before those of `later` in the input. */
  merge(earlier: State, later: State): State;
  /** Left out, the result is the state. */
  result?(state: State): Result;
}

export type AggregatorSpec =
  | { kind: "sum" | "count" | "min" | "max" | "mean" | "first" | "last" | "distinct" }
  | { kind: "percentile"; percent: number }
  | { kind: "top"; size: number }
  | { kind: "custom"; folding: Folding<unknown, unknown, unknown> };

/** Reduces a key's values to one result. */
export interface Aggregator<Value, Result> {
  readonly aggregates: AggregatorSpec;
  readonly [types]?: (value: Value) => Result;
}

/** The numeric aggregators, and `distinct` and `top`, leave out missing values: null, undefined and NaN. */
type Missing = null | undefined;
type Ordered = number | bigint | string | boolean | Date | Uint8Array | readonly unknown[];

/** The exact sum, rounded once, so the order of the values does not matter. Of bigints, it is a bigint. */
export const sum: Aggregator<number | bigint | Missing, PresentType> = { aggregates: { kind: "sum" } };
/** How many values there are, missing ones too. */
export const count: Aggregator<unknown, number> = { aggregates: { kind: "count" } };
export const min: Aggregator<Ordered | Missing, PresentType | NullIfMissing> = { aggregates: { kind: "min" } };
export const max: Aggregator<Ordered | Missing, PresentType | NullIfMissing> = { aggregates: { kind: "max" } };
export const mean: Aggregator<number | bigint | Missing, number | NullIfMissing> = { aggregates: { kind: "mean" } };
/** The value that comes first in the input. */
export const first: Aggregator<unknown, ValueType> = { aggregates: { kind: "first" } };
export const last: Aggregator<unknown, ValueType> = { aggregates: { kind: "last" } };
/** How many different values there are, exactly. */
export const distinct: Aggregator<unknown, number> = { aggregates: { kind: "distinct" } };

/** The exact nearest-rank percentile: `percentile(50)` is the median. */
export function percentile(percent: number): Aggregator<number | bigint | Missing, PresentType | NullIfMissing> {
  if (!(percent >= 0 && percent <= 100))
    throw new RangeError(`percentile() needs a number from 0 to 100, not ${percent}`);
  return { aggregates: { kind: "percentile", percent } };
}

/** The `size` largest values, largest first, in the order that keys have. */
export function top(size: number): Aggregator<Ordered | Missing, PresentType[]> {
  if (!Number.isInteger(size) || size < 1) throw new RangeError(`top() needs a whole number from 1 up, not ${size}`);
  return { aggregates: { kind: "top", size } };
}

/** Makes an aggregator of your own. `merge` must be associative. */
export function aggregator<Value, State, Result = State>(
  folding: Folding<Value, State, Result>,
): Aggregator<Value, Result> {
  for (const part of ["init", "add", "merge"] as const) {
    if (typeof folding?.[part] !== "function") throw new TypeError(`aggregator() needs the function ${part}`);
  }
  return { aggregates: { kind: "custom", folding: folding as Folding<unknown, unknown, unknown> } };
}
