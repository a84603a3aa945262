// Finds the aggregators of a job, in `reduce` or in `combine`.
import type { AggregatorSpec } from "./aggregators.ts";
import type { Definition } from "./types.ts";

/** Aggregators, with their names if they are in an object or an array. */
export interface Aggregated {
  names?: string[] | "by position";
  specs: AggregatorSpec[];
  /** They stand in `combine`, so their results are values for `reduce`. */
  isCombiner?: boolean;
}

/** The aggregators whose result for some values can stand for those values. */
const COMBINING_KINDS = ["sum", "min", "max", "first", "last", "custom"];

const specOf = (member: unknown) => (member as { aggregates: AggregatorSpec }).aggregates;

function aggregatedIn(given: object): Aggregated {
  if ("kind" in (specOf(given) ?? {})) return { specs: [specOf(given)] };
  return { names: Array.isArray(given) ? "by position" : Object.keys(given), specs: Object.values(given).map(specOf) };
}

/** Nothing if both `reduce` and `combine` are functions or left out. */
export function aggregatorsOf({ reduce, combine }: Definition): Aggregated | undefined {
  if (typeof reduce === "object") return aggregatedIn(reduce);
  return typeof combine === "object" ? { ...aggregatedIn(combine), isCombiner: true } : undefined;
}

/** Why these aggregators can't be a `combine`, whose result must be a value like those that it was given. */
export function faultOfCombiner(given: object): string | undefined {
  const { names, specs } = aggregatedIn(given);
  const lossy = specs.find(({ kind }) => !COMBINING_KINDS.includes(kind));
  if (lossy) {
    const advice = lossy.kind === "count" ? "emit 1 and combine with sum" : "put it in reduce, where it combines too";
    return `combine can't be ${lossy.kind}, whose result can't stand for the values that it was given; ${advice}`;
  }
  const keepsShape = specs.every(({ part }, index) =>
    names ? String(part) === (names === "by position" ? String(index) : names[index]) : part === undefined,
  );
  if (keepsShape) return undefined;
  return 'the result of combine must have the shape of a value, as with sum or { ms: sum.of("ms"), at: max.of("at") }';
}
