// A job's own counters. Later steps can read them, so their sums are exact: they must not depend on how tasks were cut.
import { addToSum, emptySum, type ExactSum, mergeSums, totalOf } from "./exact-sum.ts";
import { MAX_COUNTERS, tooManyCounters } from "./limits.ts";

export type UserCounters = Map<string, ExactSum>;
export type CounterTotals = Record<string, number>;

function counterNamed(counters: UserCounters, name: string): ExactSum {
  let sum = counters.get(name);
  if (sum) return sum;
  if (counters.size === MAX_COUNTERS) throw tooManyCounters();
  counters.set(name, (sum = emptySum()));
  return sum;
}

export function addToCounter(counters: UserCounters, name: string, amount: number): void {
  addToSum(counterNamed(counters, name), amount);
}

export function mergeCounters(counters: UserCounters, more: UserCounters): void {
  for (const [name, sum] of more) mergeSums(counterNamed(counters, name), sum);
}

/** In order of name. */
export function totalsOf(counters: UserCounters): CounterTotals {
  const names = [...counters.keys()].sort();
  return Object.fromEntries(names.map((name) => [name, Number(totalOf(counters.get(name)!))]));
}
