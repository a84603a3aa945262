// Aggregators are descriptions. The engine picks the quickest way to compute each, on both sides of the shuffle.
import type { MeanType, NullIfMissing, OfMember, PresentType, Resolved, SumType, ValueType } from "./results.ts";

declare const types: unique symbol;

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

/** A part of a value: the name of a member, the index of an item, or a function that gives it. */
export type Part = string | number | ((value: any) => unknown);

type Method =
  | { kind: "sum" | "min" | "max" | "mean"; isItemByItem?: boolean }
  | { kind: "count" | "first" | "last" | "distinct" }
  | { kind: "percentile"; percent: number }
  | { kind: "top"; size: number }
  | { kind: "custom"; folding: Folding<unknown, unknown, unknown> };

export type AggregatorSpec = Method & { part?: Part };

/** Reduces a key's values to one result. */
export interface Aggregator<Value, Result> {
  readonly aggregates: AggregatorSpec;
  readonly [types]?: (value: Value) => Result;
}

type Having<Name extends string | number, Value> = Name extends number
  ? { readonly [Index in Name]?: Value } & { readonly length?: number }
  : { readonly [Member in Name]?: Value };

/** One that takes whole values, and can be narrowed to a part of them. */
export interface WholeAggregator<Value, Result> extends Aggregator<Value, Result> {
  /** The same on one member of each value, or on one item. */
  of<const Name extends string | number>(name: Name): Aggregator<Having<Name, Value> | Missing, OfMember<Name, Result>>;
  /** The same on what a function makes of each value. */
  of<Picked extends Value, Whole = any>(
    pick: (value: Whole) => Picked,
  ): Aggregator<NoInfer<Whole>, Resolved<Result, NoInfer<Picked>>>;
}

interface WithVectors<Value, Result> extends WholeAggregator<Value, Result> {
  /** The same item by item, on arrays or typed arrays of one length. */
  readonly each: WholeAggregator<Vector | Missing, number[]>;
}

/** The numeric aggregators, and `distinct` and `top`, leave out missing values: null, undefined and NaN. */
type Missing = null | undefined;
export type Vector = object & ArrayLike<number>;
type Ordered = number | bigint | string | boolean | Date | Uint8Array | readonly unknown[];

function described<Value, Result>(method: Method): WholeAggregator<Value, Result> {
  const of = (part: Part) => {
    if (!["string", "number", "function"].includes(typeof part))
      throw new TypeError("of() needs the name of a member, an index or a function");
    return { aggregates: { ...method, part } };
  };
  return { aggregates: method, of };
}

function withVectors<Value, Result>(kind: "sum" | "min" | "max" | "mean"): WithVectors<Value, Result> {
  return { ...described({ kind }), each: described({ kind, isItemByItem: true }) };
}

/** The exact sum, rounded once, so the order of the values does not matter. Of bigints, it is a bigint. */
export const sum = withVectors<number | bigint | Vector | Missing, SumType>("sum");
/** How many values there are, missing ones too. */
export const count = described<unknown, number>({ kind: "count" });
export const min = withVectors<Ordered | Missing, PresentType | NullIfMissing>("min");
export const max = withVectors<Ordered | Missing, PresentType | NullIfMissing>("max");
export const mean = withVectors<number | bigint | Vector | Missing, MeanType | NullIfMissing>("mean");
/** The value that comes first in the input. */
export const first = described<unknown, ValueType>({ kind: "first" });
export const last = described<unknown, ValueType>({ kind: "last" });
/** How many different values there are, exactly. */
export const distinct = described<unknown, number>({ kind: "distinct" });

/** The exact nearest-rank percentile: `percentile(50)` is the median. */
export function percentile(percent: number): WholeAggregator<number | bigint | Missing, PresentType | NullIfMissing> {
  if (!(percent >= 0 && percent <= 100))
    throw new RangeError(`percentile() needs a number from 0 to 100, not ${percent}`);
  return described({ kind: "percentile", percent });
}

/** The `size` largest values, largest first, in the order that keys have. */
export function top(size: number): WholeAggregator<Ordered | Missing, PresentType[]> {
  if (!Number.isInteger(size) || size < 1) throw new RangeError(`top() needs a whole number from 1 up, not ${size}`);
  return described({ kind: "top", size });
}

/** Makes an aggregator of your own. `merge` must be associative. */
export function aggregator<Value, State, Result = State>(
  folding: Folding<Value, State, Result>,
): WholeAggregator<Value, Result> {
  for (const part of ["init", "add", "merge"] as const) {
    if (typeof folding?.[part] !== "function") throw new TypeError(`aggregator() needs the function ${part}`);
  }
  return described({ kind: "custom", folding: folding as Folding<unknown, unknown, unknown> });
}
