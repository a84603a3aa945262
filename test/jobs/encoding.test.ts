// Keys, values and sums against plain models. testJob encodes them just as a shuffle does.
import fc from "fast-check";
import { expect, test } from "vitest";
import { defineJob, distinct, max, mean, sum, testJob } from "#dist/index.js";
import * as any from "../arbitraries.ts";
import { compareKeys, exactSum } from "../job-models.ts";
import { property } from "../property.ts";
import { show } from "../sweep/build-job.ts";

const CASES = 500;

async function shuffled(values: unknown[]): Promise<unknown[]> {
  const pairs = await testJob(defineJob({ map: (value, emit) => emit("", value) }), values);
  return pairs.map(([, value]) => value);
}

async function reduced(reduce: unknown, values: unknown[]): Promise<unknown> {
  return (await testJob(defineJob({ map: (value, emit) => emit("", value), reduce }), values))[0][1];
}

async function sorted(keys: unknown[], order?: string[]): Promise<unknown[]> {
  return (await testJob(defineJob({ map: (key, emit) => emit(key), order }), keys)).map(([key]) => key);
}

property("keys come back as they were, in order", CASES, fc.array(any.key), async (keys) =>
  expect(await sorted(keys)).toEqual(keys.toSorted(compareKeys)),
);

property(
  "each item of a tuple has its own direction",
  CASES,
  fc.tuple(fc.array(fc.array(any.key, { maxLength: 3 })), fc.array(fc.constantFrom("asc", "desc"))),
  async ([keys, order]) => expect(await sorted(keys, order)).toEqual(keys.toSorted((a, b) => compareKeys(a, b, order))),
);

property(
  "values are compared in the order of keys",
  CASES,
  fc.array(fc.array(any.key, { maxLength: 2 }), { minLength: 1 }),
  async (values) =>
    expect(await reduced([max, distinct], values)).toEqual([
      values.toSorted(compareKeys).at(-1),
      new Set(values.map(show)).size,
    ]),
);

property("values come back as they were", CASES, fc.array(any.value), async (values) =>
  expect((await shuffled(values)).map(show)).toEqual(values.map(show)),
);

property("so do objects of shapes that keep coming", 40, fc.array(any.value, { minLength: 1 }), async (values) => {
  const many = Array.from({ length: 1500 }, (_, index) => values[index % values.length]);
  expect((await shuffled(many)).map(show)).toEqual(many.map(show));
});

test("so do sets, maps, -0 and undefined; an instance comes back as its members or its toJSON", async () => {
  const plain = [new Set([1, "a"]), new Map([[1n, { a: undefined }]]), -0, undefined, [undefined], "é".repeat(70_000)];
  expect(await shuffled(plain)).toStrictEqual(plain);
  const inheriting = Object.assign(Object.create({ y: 2 }), { x: 1 });
  const odd = [{ x: 1, y: 2 }, inheriting, new URL("https://example.com/"), "half \ud83d"];
  expect(await shuffled(odd)).toEqual([{ x: 1, y: 2 }, { x: 1 }, "https://example.com/", "half \ufffd"]);
});

const loop: unknown[] = [];
loop.push(loop);

test.for<[unknown, string]>([
  [() => 1, "a function can't be a value"],
  [{ a: Promise.resolve() }, "await it first"],
  [/a/, "an instance of RegExp"],
  [[1].values(), "can't be a value"],
  [loop, "contains itself"],
])("a value that would not arrive is refused (%#)", ([value, message]) =>
  expect(shuffled([value])).rejects.toThrow(message),
);

test.for([[undefined], [{}], [[1, undefined]], [loop]])("what is no key is refused (%#)", ([key]) =>
  expect(sorted([key])).rejects.toThrow("can't be a key"),
);

property(
  "a sum is the exact total, rounded once",
  CASES,
  fc.array(fc.oneof(fc.double({ noNaN: true }), any.double.filter(Number.isFinite)), { minLength: 1 }),
  async (values) => expect(await reduced(sum, values)).toBe(exactSum(values)),
);

property(
  "large numbers that cancel leave the small ones",
  CASES,
  fc.tuple(fc.array(fc.double({ noNaN: true, noDefaultInfinity: true })), any.whole),
  async ([large, small]) => expect(await reduced(sum, [...large, small, ...large.map((value) => -value)])).toBe(small),
);

test("bigints add up to a bigint, and missing values are left out", async () => {
  expect(await reduced(sum, [2n ** 70n, null, 1, NaN, undefined])).toBe(2n ** 70n + 1n);
  expect(await reduced([sum, mean, max], [null])).toEqual([0, null, null]);
  await expect(reduced(sum, ["1"])).rejects.toThrow("sum needs numbers, and this value is a string");
});
