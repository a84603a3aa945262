// Random jobs, inputs and settings.
import fc from "fast-check";
import * as any from "../arbitraries.ts";
import { readerOf } from "./input.ts";
import type { AggregatorName, Case, JobSpec, StepSpec } from "./spec.ts";

const FOR_ANY: AggregatorName[] = ["count", "first", "last", "own"];
const FOR_ORDERED: AggregatorName[] = [...FOR_ANY, "min", "max", "top3", "distinct"];
const FOR_NUMBERS: AggregatorName[] = [...FOR_ORDERED, "sum", "mean", "median", "p99"];

const COMBINERS = ["first", "last", "min", "max", "sum"] as const;

const missing = fc.constantFrom(null, undefined, NaN);
const pool = (item: fc.Arbitrary<unknown>) => fc.array(item, { minLength: 1, maxLength: 12, size: "max" });
const maybe = <T>(item: fc.Arbitrary<T>) => fc.option(item, { nil: undefined, freq: 2 });

/** Kinds of values, each with the aggregators that take it. */
const VALUES: [fc.Arbitrary<unknown>, AggregatorName[]][] = [
  [any.whole, FOR_NUMBERS],
  [any.double, FOR_NUMBERS],
  [fc.oneof(any.double, any.bigint, missing), FOR_NUMBERS],
  [fc.oneof(any.key, missing), FOR_ORDERED],
  [fc.oneof(any.value, missing), FOR_ANY],
];

const few = fc.constantFrom<unknown>("", "a", "ab", 1, 2n, null);
const tuple = fc
  .tuple(fc.oneof(few, any.key), few, fc.array(any.key, { maxLength: 1 }))
  .map(([a, b, c]) => [a, b, ...c]);
const direction = fc.constantFrom("asc" as const, "desc" as const);
/** Kinds of keys, each with the `groupBy` and `order` that it can have. */
const KEYS: [fc.Arbitrary<unknown>, (number | undefined)[], number][] = [
  [any.text, [undefined], 1],
  [fc.oneof(any.text, any.whole, any.bigint), [undefined], 1],
  [any.scalar, [undefined], 1],
  [any.key, [undefined], 0],
  [tuple, [undefined, 1, 1, 2], 3],
  [fc.tuple(fc.constantFrom("a", "中", 7), any.key), [1], 2],
];

function step(aggregators: AggregatorName[], groupBys: (number | undefined)[], items: number): fc.Arbitrary<StepSpec> {
  return fc.record({
    reduce: fc.oneof(
      fc.constantFrom(undefined, "list" as const, "head" as const, "number" as const),
      fc.constantFrom(...aggregators),
      fc.uniqueArray(fc.constantFrom(...aggregators), { minLength: 1, maxLength: 4 }),
    ),
    combine: fc.boolean(),
    partition: maybe(fc.constantFrom("key" as const, "value" as const)),
    reducers: fc.constantFrom(1, 1, 1, 2, 3, 3, 7, 0),
    groupBy: fc.constantFrom(...groupBys),
    order: maybe(fc.array(direction, { maxLength: items })),
    stateless: fc.boolean(),
    isAsync: fc.boolean(),
    takesParts: fc.boolean(),
    combiner: maybe(fc.constantFrom(...COMBINERS.filter((name) => aggregators.includes(name)))),
  });
}

const rounds = fc.record({ max: fc.integer({ min: 1, max: 4 }), untilMultipleOf: maybe(fc.constantFrom(1, 2, 3)) });
const laterStep = fc
  .tuple(step(FOR_NUMBERS, [undefined], 1), maybe(rounds))
  .map(([later, repeats]): StepSpec => ({ ...later, rounds: repeats }));
const format = fc.constantFrom("lines" as const, "csv" as const, "jsonl" as const);

const job: fc.Arbitrary<JobSpec> = fc
  .tuple(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES), fc.constantFrom(0, 0, 0, 1, 2))
  .chain(([[key, groupBys, items], [value, aggregators], laterSteps]) =>
    fc.record({
      format,
      inputFormats: maybe(fc.array(format, { minLength: 1, maxLength: 3 })),
      keys: pool(key),
      values: pool(value),
      steps: fc.tuple(step(aggregators, groupBys, items), ...Array.from({ length: laterSteps }, () => laterStep)),
      hasNamedOutputs: fc.boolean(),
    }),
  );

const row = fc.record({
  key: fc.nat(11),
  value: fc.nat(11),
  times: fc.constantFrom(1, 1, 1, 0, 2, 3, 40),
  note: fc.constantFrom("", "x", "中文", 'a,"b"\n1,1,1,c'),
  fault: fc.constantFrom(...Array<undefined>(12).fill(undefined), "format" as const, "job" as const),
});

const input = fc.record({
  rows: fc.array(row, { maxLength: 25, size: "max" }),
  newline: fc.constantFrom("\n" as const, "\r\n" as const),
  endsInNewline: fc.boolean(),
  gzip: fc.constantFrom(false, false, true),
});

export const anyCase: fc.Arbitrary<Case> = fc
  .record({
    job,
    inputs: fc.array(input, { minLength: 1, maxLength: 3 }),
    options: fc.record({
      workers: fc.constantFrom(1, 2, 3),
      memory: fc.constantFrom("256M", "400M", "1G"),
      splitSize: fc.constantFrom(undefined, 1, 2, 7, 31, 64, 100, 200, 300, 1000),
    }),
  })
  .map((drawn) => {
    const inputFormats = drawn.job.inputFormats?.slice(0, drawn.inputs.length);
    return { ...drawn, job: { ...drawn.job, inputFormats } };
  })
  // A job, or a named input, with nothing but bad records fails.
  .filter(({ job: spec, inputs }) =>
    inputs.every((_, file) => {
      const own = inputs.filter((__, other) => readerOf(spec, other).input === readerOf(spec, file).input);
      const rows = own.flatMap((each) => each.rows);
      return rows.length === 0 || rows.some(({ fault }) => !fault);
    }),
  );

/** SWEEP_RUNS raises the number of runs. SWEEP_SEED and SWEEP_PATH, as a failure prints them, replay and shrink it. */
export function sweepSettings(leastRuns: number) {
  const { SWEEP_SEED = 1, SWEEP_RUNS = 0, SWEEP_PATH: path } = process.env;
  return { seed: Number(SWEEP_SEED), numRuns: Math.max(leastRuns, Number(SWEEP_RUNS)), path, endOnFailure: !path };
}
