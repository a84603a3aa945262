// The sweep's check on cases that are large enough to spill, to cut a part into ranges, and to merge in passes.
import { expect, test } from "vitest";
import { check } from "./check.ts";
import type { Case, StepSpec } from "./spec.ts";

const STEP: StepSpec = {
  reduce: "list",
  combine: false,
  partition: undefined,
  reducers: 1,
  groupBy: undefined,
  order: undefined,
  stateless: true,
  isAsync: false,
};

const listOf = <T>(length: number, item: (index: number) => T) => Array.from({ length }, (_, index) => item(index));
const scattered = (index: number) => Math.imul(index + 1, 0x9e3779b1) >>> 8;

function caseOf(step: Partial<StepSpec>, keys: unknown[], values: unknown[], rowCount: number, times: number): Case {
  const rows = listOf(rowCount, (index) => ({ key: scattered(index), value: index * 7, times, note: "" }));
  return {
    job: { format: "lines", keys, values, steps: [{ ...STEP, ...step }], hasNamedOutputs: false },
    inputs: [{ rows, newline: "\n", endsInNewline: true, gzip: false }],
    options: { workers: 2, memory: "300M" },
  };
}

const words = listOf(500, (index) => `${index % 5 ? "word" : "词"} ${scattered(index)}`);
const tuples = listOf(900, (index) => [words[index % 90], scattered(index) % 50]);
const numbers = listOf(999, (index) => scattered(index) / 100);

test.for<[string, Partial<StepSpec>, unknown[]]>([
  ["a secondary sort", { groupBy: 1, order: ["asc", "desc"], reducers: 2 }, tuples],
  ["aggregators", { reduce: ["own", "median", "distinct", "sum", "last"] }, words],
])("%s over more runs than one merge can read", async ([, step, keys]) => {
  const testCase = caseOf(step, keys, numbers, 1200, 8);
  const { phases } = await check({ ...testCase, options: { ...testCase.options, splitSize: 14 } });
  expect(phases.map(({ name }) => name)).toContain("merge");
});

const longTexts = listOf(50, (index) => String(index).padEnd(3000, "."));

test.for<[string, Partial<StepSpec>, unknown[]]>([
  ["a function", { reduce: "head", groupBy: 1 }, tuples],
  ["aggregators that sort their values", { reduce: ["distinct", "min", "last", "top3"] }, words],
])("%s on values that spill, in a part that is cut into ranges", async ([, step, keys]) => {
  const { counters, tasks } = await check(caseOf(step, keys, longTexts, 400, 50));
  const done = (phase: string) => tasks.filter(({ name, outcome }) => name === phase && outcome === "done").length;
  expect(counters.spills).toBeGreaterThan(done("map"));
  expect(done("reduce")).toBeGreaterThan(1);
});

const padded = listOf(50, (index) => ({ trace: [index, 31], padding: longTexts[index] }));

test("a combiner whose table fills several times", async () => {
  const testCase = caseOf({ combine: true, reducers: 3 }, words, padded, 600, 50);
  const { counters } = await check({ ...testCase, options: { workers: 1, memory: "256M" } });
  expect(counters.spilledBytes).toBeLessThan(2 ** 20);
});

test("aggregators whose states spill", async () => {
  const keys = listOf(9000, (index) => `key ${scattered(index)}`);
  const testCase = caseOf({ reduce: ["own", "last"] }, keys, padded, 400, 50);
  const { counters } = await check({ ...testCase, options: { workers: 1, memory: "256M" } });
  expect(counters.spills).toBeGreaterThan(1);
});

// The table for a combiner's output fills, and is sorted, while the first table is still being sorted and read.
test.for<[string, Partial<StepSpec>]>([
  ["a combiner", { combine: true }],
  ["an aggregator's combining", { reduce: ["top3"] }],
])("%s that shrinks nothing, on keys that are prefixes of one another", async ([, step]) => {
  const keys = listOf(400_000, (index) => `${index}`);
  const testCase = caseOf(step, keys, numbers, 400_000, 1);
  const { counters } = await check({ ...testCase, options: { workers: 1, memory: "256M" } });
  expect(counters.spills).toBeGreaterThan(1);
});
