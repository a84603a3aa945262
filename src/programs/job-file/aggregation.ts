// Computes a job's aggregators together.
import { nearestRank } from "../../core/rank.ts";
import { isVector } from "../../encoding/json.ts";
import { objectLiteral } from "../../encoding/shapes.ts";
import type { Aggregated } from "../../job/aggregated.ts";
import type { AggregatorSpec } from "../../job/aggregators.ts";
import { countPresent, type Fold, foldOf, isMissing, type Tally } from "./folds.ts";
import { type TallyPlace, tallyPlacesOf } from "./tally-layout.ts";
import { ValueParts } from "./value-parts.ts";

const NUMERIC_KINDS = ["sum", "mean", "percentile"];
const SPREAD_KINDS = ["distinct", "percentile"];

function checkNumber(kind: string, value: unknown, what: string): void {
  if (typeof value === "number" || typeof value === "bigint" || isMissing(value)) return;
  throw new TypeError(
    `${kind} needs numbers, and ${what} is ${typeof value === "object" ? "an object" : `a ${typeof value}`}`,
  );
}

function checkNumeric(kind: string, value: unknown): void {
  if (kind === "percentile" || !isVector(value)) checkNumber(kind, value, "this value");
  else if (Array.isArray(value)) for (const item of value) checkNumber(kind, item, "an item of this value");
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
  /** For each part of the value. */
  readonly tallyPlaces: TallyPlace[];
  /** Each different value is shuffled too, with a count, so that they spill like keys. */
  readonly spreads: boolean;
  /** The places of the parts that are shuffled in that way. */
  readonly spreadPlaces: number[];
  readonly isCombiner: boolean;
  readonly parts: ValueParts;
  /** The kind of each cell of a result row, unless the result is an object. */
  readonly cellKinds: string[] | undefined;
  readonly #arrange: (results: unknown[]) => unknown;
  readonly #specs: AggregatorSpec[];
  readonly #folds: Fold[];
  /** The aggregators that take only numbers, each with the place of its part. */
  readonly #numeric: { kind: string; place: number }[];

  constructor({ names, specs, isCombiner = false }: Aggregated) {
    const kinds = specs.map((spec) => spec.kind as string);
    const allAre = (...these: string[]) => kinds.every((kind) => these.includes(kind));
    this.parts = new ValueParts(specs);
    this.isCombiner = isCombiner;
    const { places, areSeveral } = this.parts;
    this.#arrange = arrangerOf(names);
    this.#specs = specs;
    this.#folds = specs.map((spec) => (spec.kind === "count" && areSeveral ? countPresent : foldOf(spec)));
    const placed = kinds.map((kind, index) => ({ kind, place: places[index] }));
    if (allAre("count", "distinct")) this.strategy = "count";
    else if (this.#folds.every((fold) => fold.addTally)) this.strategy = "tally";
    else this.strategy = allAre("first") ? "first" : allAre("last") ? "last" : "values";
    this.isFirst = !names && allAre("first");
    this.cellKinds = Array.isArray(names) || areSeveral ? undefined : kinds;
    this.hasCustom = kinds.includes("custom");
    this.tallyPlaces = tallyPlacesOf(placed, this.parts.count);
    this.spreadPlaces = [
      ...new Set(placed.filter(({ kind }) => SPREAD_KINDS.includes(kind)).map(({ place }) => place)),
    ];
    this.spreads = this.spreadPlaces.length > 0;
    this.#numeric = placed.filter(({ kind }) => NUMERIC_KINDS.includes(kind));
  }

  /** Here and in `add`, a value is what `parts.pick` has made of it. */
  check(value: unknown): void {
    for (const { kind, place } of this.#numeric) checkNumeric(kind, this.parts.at(value, place));
  }

  init(): unknown[] {
    const states: unknown[] = [];
    for (const fold of this.#folds) states.push(fold.init());
    return states;
  }

  add(states: unknown[], value: unknown): void {
    for (let index = 0; index < states.length; index++) {
      states[index] = this.#folds[index].add(states[index], this.parts.at(value, this.parts.places[index]));
      if (states[index] === undefined) throw new TypeError("an aggregator's add must return the state");
    }
  }

  /** The tally is of the part at `place`. A mere count is of all parts. */
  addTally(states: unknown[], tally: Tally, place: number): void {
    for (let index = 0; index < states.length; index++) {
      if (this.parts.places[index] === place || this.strategy === "count")
        states[index] = this.#folds[index].addTally!(states[index], tally);
    }
  }

  merge(states: unknown[], later: unknown[]): void {
    for (let index = 0; index < states.length; index++) {
      states[index] = this.#folds[index].merge(states[index], later[index]);
      if (states[index] === undefined) throw new TypeError("an aggregator's merge must return the state");
    }
  }

  /** It uses the states up. `spread` is the key's values in order, part after part. It is read once. */
  result(states: unknown[], spread?: SpreadValues): unknown {
    const results = states;
    for (let index = 0; index < states.length; index++) {
      const fold = this.#folds[index];
      if (fold.result) results[index] = fold.result(states[index]);
    }
    if (this.spreads) this.#addSpreadResults(results, spread!);
    return this.#arrange(results);
  }

  #addSpreadResults(results: unknown[], spread: SpreadValues): void {
    const ranks = this.#specs.map((spec, index) =>
      spec.kind === "percentile" ? nearestRank(spec.percent, results[index] as number) : 0,
    );
    ranks.forEach((rank, index) => rank && (results[index] = null));
    const { places } = this.parts;
    // For each part, how many values have been passed, and how many different ones.
    const [passed, different] = [places.map(() => 0), places.map(() => 0)];
    while (spread.next()) {
      const { place, count } = spread;
      if (spread.isNew) different[place]++;
      for (let index = 0; index < ranks.length; index++) {
        if (places[index] === place && ranks[index] > passed[place] && ranks[index] <= passed[place] + count)
          results[index] = spread.value();
      }
      passed[place] += count;
    }
    this.#specs.forEach((spec, index) => spec.kind === "distinct" && (results[index] = different[places[index]]));
  }
}

/** Steps through sorted values. A value can come several times in a row, each time with a count. */
export interface SpreadValues {
  next(): boolean;
  isNew: boolean;
  count: number;
  /** Which part of the emitted values it is. */
  place: number;
  value(): unknown;
}
