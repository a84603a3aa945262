// MapReduce as the manual describes it: in memory, one record after another, with no splits, spills or combining.
import { compareKeys, exactSum, partOnHadoop } from "../job-models.ts";
import { buildSteps, show, type Visit } from "./build-job.ts";
import type { Placed } from "./input.ts";
import type { JobSpec } from "./spec.ts";

export type Pair = [key: any, value: any];

export interface Expected {
  /** The pairs of each output file, by its name. */
  files: Record<string, Pair[]>;
  userCounters: Record<string, number>;
  /** Added up over the steps. */
  mapOutputRecords: number;
  reduceInputGroups: number;
  rejects: { file: string; line: number; text: string }[];
}

const present = (values: any[]) => values.filter((value) => value != null && !Number.isNaN(value));
const sorted = (values: any[]) => present(values).sort(compareKeys);
const of = (all: (values: any[]) => unknown) => ({
  all,
  of: (part: (value: unknown) => unknown) => ({ all: (values: any[]) => all(values.map((value) => part(value))) }),
});

const AGGREGATORS = {
  sum: of((values) => exactSum(present(values))),
  count: of((values) => values.length),
  min: of((values) => sorted(values)[0] ?? null),
  max: of((values) => sorted(values).at(-1) ?? null),
  mean: of((values) => (present(values).length ? Number(exactSum(present(values))) / present(values).length : null)),
  first: of((values) => values[0]),
  last: of((values) => values.at(-1)),
  distinct: of((values) => new Set(present(values).map(show)).size),
  percentile: (percent: number) =>
    of((values) => sorted(values)[Math.ceil((percent * present(values).length) / 100) - 1] ?? null),
  top: (size: number) => of((values) => sorted(values).reverse().slice(0, size)),
  aggregator: ({ init, add, result }: any) => of((values) => result(values.reduce(add, init()))),
  iterate: (step: object, rounds: object) => ({ ...step, ...rounds }),
};

function aggregated(reduce: any, values: unknown[]): unknown {
  if (reduce.all) return reduce.all(values);
  return Object.fromEntries(Object.keys(reduce).map((name) => [name, reduce[name].all(values)]));
}

const groupKeyOf = (key: any, groupBy?: number) => (groupBy === 1 ? key[0] : groupBy ? key.slice(0, groupBy) : key);

function groupsOf(pairs: Pair[], { order, groupBy }: any): Pair[][] {
  const groups: Pair[][] = [];
  for (const pair of pairs.sort(([a], [b]) => compareKeys(a, b, order))) {
    const group = groups.at(-1);
    if (group && compareKeys(groupKeyOf(group[0][0], groupBy), groupKeyOf(pair[0], groupBy)) === 0) group.push(pair);
    else groups.push([pair]);
  }
  return groups;
}

/** An aggregator as `combine` leaves one pair for each whole key. */
function combined(pairs: Pair[], { order, combine }: any): Pair[] {
  if (!combine?.all) return pairs;
  return groupsOf(pairs, { order }).map((group) => [group[0][0], combine.all(group.map(([, value]) => value))]);
}

const totalsOf = (counted: [name: string, amount: number][]) =>
  Object.fromEntries(
    [...new Set(counted.map(([name]) => name))].map((name) => {
      const amounts = counted.filter(([other]) => other === name).map(([, amount]) => amount);
      return [name, exactSum(amounts) as number];
    }),
  );

function valuesOf(group: Pair[]) {
  const values = Object.assign(read(), { key: group[0][0] });
  function* read(): Generator<unknown> {
    for (const [key, value] of group) {
      values.key = key;
      yield value;
    }
  }
  return values;
}

/** Says where a key goes that has no hash on Hadoop. Any part is right, so long as it is always the same. */
export type PartOfOther = (groupKey: unknown, parts: number) => number;

export async function runModel(spec: JobSpec, input: Placed[], partOfOther: PartOfOther, visit?: Visit) {
  const expected: Expected = { files: {}, userCounters: {}, mapOutputRecords: 0, reduceInputGroups: 0, rejects: [] };
  const { files, rejects } = expected;
  /** Every call of `count` so far, and what the current step sees of them. */
  const counted: [string, number][] = [];
  let seen = { counters: {}, previousCounters: {} };
  const fileName = (name: string, phase: string, part: number) =>
    `${name}-${phase[0]}-${String(part).padStart(5, "0")}`;
  const contextOf = (phase: string, partition: number, { file, line, text, offset }: Partial<Placed> = {}) => ({
    phase,
    partition,
    offset,
    ...seen,
    count: (name: string, amount = 1) => counted.push([name, amount]),
    reject: () => rejects.push({ file: file!, line: line!, text: text! }),
    output: (name: string) => ({
      emit: (key: unknown, value: unknown) => (files[fileName(name, phase, partition)] ??= []).push([key, value]),
    }),
  });

  async function runTask(step: any, phase: string, part: number, work: (emit: any, context: any) => Promise<void>) {
    const pairs: Pair[] = [];
    const emit = (key: unknown, value: unknown) => pairs.push([key, value]);
    const context = contextOf(phase, part);
    await step.setup?.(context);
    await work(emit, context);
    await step.cleanup?.(emit, context);
    return pairs;
  }

  async function runStep(step: any, records: Partial<Placed>[]): Promise<Pair[][]> {
    const { reducers, reduce, groupBy } = step;
    const mapped = await runTask(step, "map", 0, async (emit) => {
      for (const name of step.inputs ? Object.keys(step.inputs) : [undefined]) {
        const { map } = name ? step.inputs[name] : step;
        for (const placed of records.filter((record) => record.input === name)) {
          const context = contextOf("map", 0, placed);
          await (placed.record === undefined ? context.reject() : map(placed.record, emit, context));
        }
      }
    });
    expected.mapOutputRecords += mapped.length;
    if (reducers === 0) return [mapped];
    const partOf = ([key, value]: Pair) =>
      step.partition?.(key, value, reducers) ??
      partOnHadoop(groupKeyOf(key, groupBy), reducers) ??
      partOfOther(groupKeyOf(key, groupBy), reducers);
    const shuffled = Array.from({ length: reducers }, (): Pair[] => []);
    for (const pair of mapped) shuffled[reducers === 1 ? 0 : partOf(pair)].push(pair);
    const parts: Pair[][] = [];
    for (const [part, pairs] of shuffled.entries()) {
      parts[part] = await runTask(step, "reduce", part, async (emit, context) => {
        for (const group of groupsOf(combined(pairs, step), step)) {
          const key = groupKeyOf(group[0][0], groupBy);
          expected.reduceInputGroups++;
          if (!reduce) for (const pair of group) emit(...pair);
          else if (typeof reduce === "function") await reduce(key, valuesOf(group), emit, context);
          else emit(key, aggregated(reduce, [...valuesOf(group)]));
        }
      });
    }
    return parts;
  }

  let parts: Pair[][] | undefined;
  for (const step of buildSteps(spec, AGGREGATORS as any, visit)) {
    for (let round = 1; ; round++) {
      const before = counted.length;
      parts = await runStep(step, parts?.flat().map((record) => ({ record })) ?? input);
      seen = { counters: totalsOf(counted), previousCounters: totalsOf(counted.slice(before)) };
      if (round === (step.max ?? 1) || step.until?.(seen.previousCounters)) break;
    }
  }
  expected.userCounters = seen.counters;
  const phase = spec.steps.at(-1)!.reducers === 0 ? "map" : "reduce";
  parts!.forEach((pairs, part) => (files[fileName("part", phase, part)] = pairs));
  return expected;
}
