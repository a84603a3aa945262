// Computes a job's aggregators. States are plain values, so that they can be merged after a shuffle.
import { addToSum, emptySum, type ExactSum, mergeSums, totalOf } from "../../core/exact-sum.ts";
import { nearestRank } from "../../core/rank.ts";
import { compareItems } from "../../encoding/keys.ts";
import { objectLiteral } from "../../encoding/shapes.ts";
import type { AggregatorSpec, Folding } from "../../job/aggregators.ts";
import type { Aggregated } from "../../job/check.ts";

/** What the kernel `tallyDoubles` knows of some of a key's values. */
export interface Tally {
  count: number;
  high: number;
  low: number;
  least: number;
  most: number;
}

interface Fold<State = any> extends Folding<any, State, unknown> {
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

const countPresent = counter((value) => !isMissing(value));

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

function foldOf(spec: AggregatorSpec): Fold {
  switch (spec.kind) {
    case "count":
      return counter(() => true);
    case "sum":
      return sum;
    case "mean":
      return mean;
    case "min":
    case "max":
      return extreme(spec.kind === "max" ? 1 : -1);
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

function arrangerOf(names: Aggregated["names"]): (results: unknown[]) => unknown {
  if (!names) return (results) => results[0];
  if (names === "by position") return (results) => results;
  return new Function("results", `return ${objectLiteral(names, (index) => `results[${index}]`)}`) as never;
}

/** A job's aggregators as one. Its state has an item for each. */
export class Aggregation {
  /**
   * How values get through the map side. count, tally: the kernel counts them, or tallies those that are numbers.
   * first, last: the table keeps one for each key. values: they are sorted, and folded when they are spilled.
   */
  readonly strategy: "count" | "tally" | "first" | "last" | "values";
  /** The result is just the first value. */
  readonly isFirst: boolean;
  /** Some of the job's own code runs in it. */
  readonly hasCustom: boolean;
  readonly needsRange: boolean;
  /** Each different value is shuffled too, with a count, so that they spill like keys. */
  readonly spreads: boolean;
  /** The first aggregator that takes only numbers. */
  readonly numericKind: string | undefined;
  /** The kind of each cell of a result row, unless the result is an object. */
  readonly cellKinds: string[] | undefined;
  readonly #arrange: (results: unknown[]) => unknown;
  readonly #specs: AggregatorSpec[];
  readonly #folds: Fold[];

  constructor({ names, specs }: Aggregated) {
    const kinds = specs.map((spec) => spec.kind as string);
    const allAre = (...these: string[]) => kinds.every((kind) => these.includes(kind));
    this.#arrange = arrangerOf(names);
    this.#specs = specs;
    this.#folds = specs.map(foldOf);
    if (allAre("count", "distinct")) this.strategy = "count";
    else if (this.#folds.every((fold) => fold.addTally)) this.strategy = "tally";
    else this.strategy = allAre("first") ? "first" : allAre("last") ? "last" : "values";
    this.isFirst = !names && allAre("first");
    this.cellKinds = Array.isArray(names) ? undefined : kinds;
    this.hasCustom = kinds.includes("custom");
    this.needsRange = kinds.includes("min") || kinds.includes("max");
    this.spreads = kinds.includes("distinct") || kinds.includes("percentile");
    this.numericKind = kinds.find((kind) => ["sum", "mean", "percentile"].includes(kind));
  }

  check(value: unknown): void {
    if (this.numericKind && typeof value !== "number" && typeof value !== "bigint" && !isMissing(value)) {
      throw new TypeError(
        `${this.numericKind} needs numbers, and this value is ${typeof value === "object" ? "an object" : `a ${typeof value}`}`,
      );
    }
  }

  init(): unknown[] {
    const states: unknown[] = [];
    for (const fold of this.#folds) states.push(fold.init());
    return states;
  }

  add(states: unknown[], value: unknown): void {
    for (let index = 0; index < states.length; index++) {
      states[index] = this.#folds[index].add(states[index], value);
      if (states[index] === undefined) throw new TypeError("an aggregator's add must return the state");
    }
  }

  addTally(states: unknown[], tally: Tally): void {
    for (let index = 0; index < states.length; index++)
      states[index] = this.#folds[index].addTally!(states[index], tally);
  }

  merge(states: unknown[], later: unknown[]): void {
    for (let index = 0; index < states.length; index++) {
      states[index] = this.#folds[index].merge(states[index], later[index]);
      if (states[index] === undefined) throw new TypeError("an aggregator's merge must return the state");
    }
  }

  /** `spread` is the key's values in order. It is read once. */
  result(states: unknown[], spread?: SpreadValues): unknown {
    const results = this.#folds.map((fold, index) => (fold.result ? fold.result(states[index]) : states[index]));
    if (this.spreads) this.#addSpreadResults(results, spread!);
    return this.#arrange(results);
  }

  #addSpreadResults(results: unknown[], spread: SpreadValues): void {
    const ranks = this.#specs.map((spec, index) =>
      spec.kind === "percentile" ? nearestRank(spec.percent, results[index] as number) : 0,
    );
    ranks.forEach((rank, index) => rank && (results[index] = null));
    let different = 0;
    for (let passed = 0; spread.next(); passed += spread.count) {
      if (spread.isNew) different++;
      for (let index = 0; index < ranks.length; index++) {
        if (ranks[index] > passed && ranks[index] <= passed + spread.count) results[index] = spread.value();
      }
    }
    this.#specs.forEach((spec, index) => spec.kind === "distinct" && (results[index] = different));
  }
}

/** Steps through sorted values. A value can come several times in a row, each time with a count. */
export interface SpreadValues {
  next(): boolean;
  isNew: boolean;
  count: number;
  value(): unknown;
}
