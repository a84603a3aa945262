// How each aggregator folds values into a state. States are plain values, so that they can be merged after a shuffle.
import { addToSum, emptySum, type ExactSum, mergeSums, totalOf } from "../../core/exact-sum.ts";
import { compareItems } from "../../encoding/keys.ts";
import type { AggregatorSpec, Folding } from "../../job/aggregators.ts";
import { itemByItem } from "./item-by-item.ts";

/** What the kernel `tallyDoubles` knows of some of a key's values. */
export interface Tally {
  count: number;
  high: number;
  low: number;
  least: number;
  most: number;
}

export interface Fold<State = any> extends Folding<any, State, unknown> {
  /** For aggregators that the kernel can do on numbers. */
  addTally?(state: State, tally: Tally): State;
}

export function isMissing(value: unknown): boolean {
  return value === undefined || value === null || Number.isNaN(value);
}

const counter = (counts: (value: unknown) => boolean): Fold<number> => ({
  init: () => 0,
  add: (count, value) => (counts(value) ? count + 1 : count),
  addTally: (count, tally) => count + tally.count,
  merge: (earlier, later) => earlier + later,
});

export const countPresent = counter((value) => !isMissing(value));

const sum: Fold<ExactSum> = {
  init: emptySum,
  add: (state, value) => (isMissing(value) ? state : addToSum(state, value)),
  addTally: (state, tally) => addToSum(addToSum(state, tally.high), tally.low),
  merge: mergeSums,
  result: totalOf,
};

const mean: Fold<[ExactSum, number]> = {
  init: () => [emptySum(), 0],
  add: ([total, count], value) => [sum.add(total, value), countPresent.add(count, value)],
  addTally: ([total, count], tally) => [sum.addTally!(total, tally), count + tally.count],
  merge: (earlier, later) => [mergeSums(earlier[0], later[0]), earlier[1] + later[1]],
  result: ([total, count]) => (count === 0 ? null : Number(totalOf(total)) / count),
};

function extreme(sign: 1 | -1): Fold {
  const add = (best: unknown, value: unknown) =>
    isMissing(value) || (best !== null && sign * compareItems(value, best) <= 0) ? best : value;
  return {
    init: () => null,
    add,
    addTally: (best, tally) => (tally.count === 0 ? best : add(best, sign > 0 ? tally.most : tally.least)),
    merge: add,
  };
}

/** The state is an array of one value, or empty. */
function keeper(kind: "first" | "last"): Fold<unknown[]> {
  const merge = (earlier: unknown[], later: unknown[]) =>
    (kind === "first" ? earlier.length > 0 : later.length === 0) ? earlier : later;
  return { init: () => [], add: (state, value) => merge(state, [value]), merge, result: (state) => state[0] };
}

function top(size: number): Fold<unknown[]> {
  const trimmed = (values: unknown[]) => values.sort((a, b) => compareItems(b, a)).slice(0, size);
  const add = (values: unknown[], value: unknown) =>
    isMissing(value) || values.push(value) < 2 * size + 16 ? values : trimmed(values);
  return { init: () => [], add, merge: (earlier, later) => later.reduce(add, earlier), result: trimmed };
}

export function foldOf(spec: AggregatorSpec): Fold {
  switch (spec.kind) {
    case "count":
      return counter(() => true);
    case "sum":
      return itemByItem(sum, isMissing);
    case "mean":
      return itemByItem(mean, isMissing);
    case "min":
    case "max": {
      const fold = extreme(spec.kind === "max" ? 1 : -1);
      return spec.isItemByItem ? itemByItem(fold, isMissing) : fold;
    }
    case "first":
    case "last":
      return keeper(spec.kind);
    case "top":
      return top(spec.size);
    case "custom":
      return spec.folding;
    // These two get their result from the sorted values. A percentile must know their number beforehand.
    case "distinct":
    case "percentile":
      return countPresent;
  }
}
