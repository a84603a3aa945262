import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { property } from "../property.ts";
import { asLines, comparator, KEY_FIELD_PARTITIONER, streaming } from "./job.ts";

const AGGREGATE = ["-mapper", "cat", "-reducer", "aggregate"];

const longs = (fold: (a: bigint, b: bigint) => bigint) => (values: string[]) => values.map(BigInt).reduce(fold);
const sum = longs((a, b) => BigInt.asIntN(64, a + b));
const MODEL: Record<string, (values: string[]) => unknown> = {
  LongValueSum: sum,
  longvaluesum: sum,
  LongValueMax: longs((a, b) => (a > b ? a : b)),
  LONGVALUEMIN: longs((a, b) => (a < b ? a : b)),
  StringValueMax: (values) => values.toSorted().at(-1),
  UniqValueCount: (values) => new Set(values).size,
};

const value = fc.oneof(
  fc.integer({ min: -9, max: 9 }).map(String),
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
  fc.constantFrom("+4", "-0", "007", "4294967295", "123456789", "999999999999999999", "-999999999999999999"),
);
const pair = fc.tuple(fc.constantFrom(...Object.keys(MODEL)), fc.constantFrom("", "a", "a:b", "é"), value);

property(
  "aggregates are those of a plain model, at any split and with any partitioner",
  12,
  fc.record({
    pairs: fc.array(pair, { minLength: 1, maxLength: 2000, size: "max" }),
    maps: fc.integer({ min: 1, max: 5 }),
    reducers: fc.integer({ min: 1, max: 3 }),
    more: fc.constantFrom([], KEY_FIELD_PARTITIONER, comparator("-r")),
  }),
  ({ pairs, maps, reducers, more }) => {
    const groups = new Map<string, string[]>();
    for (const [type, id, text] of pairs) groups.set(`${type}\t${id}`, [...(groups.get(`${type}\t${id}`) ?? []), text]);
    const expected = [...groups].map(([key, values]) => {
      const [type, id] = key.split("\t");
      return `${id}\t${MODEL[type](values)}`;
    });
    const input = asLines(pairs.map(([type, id, text]) => `${type}:${id}\t${text}`));
    const tasks = [`-Dmapreduce.job.maps=${maps}`, "-numReduceTasks", String(reducers)];
    const { text } = streaming(input, [...AGGREGATE, ...tasks, ...more]);
    expect(text.split("\n").slice(0, -1).sort()).toEqual(expected.sort());
  },
);

test("map tasks combine, and their sums wrap", () => {
  const input = `LongValueSum:n\t${"9".repeat(18)}\n`.repeat(50_000);
  const { cwd, text } = streaming(input, [...AGGREGATE, "--stats", "stats.json"]);
  expect(text).toBe(`n\t${BigInt.asIntN(64, (10n ** 18n - 1n) * 50_000n)}\n`);
  const { counters } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect(counters.mapOutputRecords).toBe(50_000);
  expect(counters.spilledBytes).toBeLessThan(1000);
});

test("many keys, some of them long, each get their row", () => {
  const ids = Array.from({ length: 3000 }, (_, n) => String(n).padEnd(n % 400 === 0 ? 100_000 : 0, "x")).sort();
  const { text } = streaming(asLines(ids.map((id) => `LongValueMax:${id}\t${id.length}`)), AGGREGATE);
  expect(text).toBe(asLines(ids.map((id) => `${id}\t${id.length}`)));
});

test.each(["", "-", "1x", "9223372036854775808"])("the value %j is refused among good ones", (bad) => {
  const { stderr } = streaming(`LongValueSum:n\t1\nLongValueSum:n\t${bad}\n`, [...AGGREGATE, "--attempts", "1"], 1);
  expect(stderr).toContain(`needs a 64-bit integer, not "${bad}"`);
});
