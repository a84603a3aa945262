import fc from "fast-check";
import { expect, test } from "vitest";
import { allocateDoubles } from "../../src/formats/parser.ts";
import { cellText } from "../../src/kernels/columns.ts";
import { kernel } from "../../src/kernels/kernel.ts";
import { allocateColumn, resetMemory } from "../../src/kernels/memory.ts";
import { property } from "../property.ts";

const DAY_MS = 86_400_000;

function named(time: number): string | undefined {
  resetMemory();
  const column = allocateColumn();
  return kernel.setTimeName(column, 0, time) ? cellText(column, 0) : undefined;
}

const model = (time: number) => new Date(time).toISOString().replace(".000", "");

const seconds = fc.integer({ min: Date.parse("0000-03-01") / 1000, max: Date.parse("9999-12-31T23:59:59Z") / 1000 });

property("a whole second is named as Date writes it", 300, seconds, (second) => {
  expect(named(second * 1000)).toBe(model(second * 1000));
});

test("so is each day of years with and without a leap day", () => {
  for (const year of [1900, 2000, 2023, 2024, 2100])
    for (let time = Date.UTC(year, 0); time < Date.UTC(year + 1, 0); time += DAY_MS)
      expect(named(time)).toBe(model(time));
});

test("other times are left to the caller", () => {
  const others = [1500, NaN, Infinity, Date.parse("0000-02-29"), Date.parse("+010000-01-01"), 8e15];
  expect(others.map(named)).toEqual(others.map(() => undefined));
});

const nearTimes = fc.array(
  fc.option(
    fc.integer({ min: -20, max: 20 }).map((step) => step * 15 * 60_000 - (step % 2)),
    { nil: NaN },
  ),
);

property(
  "even buckets are named after their starts",
  100,
  fc.tuple(nearTimes, fc.constantFrom(1000, DAY_MS / 24, 7 * DAY_MS), fc.constantFrom(0, 4 * DAY_MS)),
  ([times, bucketMs, originMs]) => {
    resetMemory();
    const [column, [address, values]] = [allocateColumn(), allocateDoubles()];
    values.set(times);
    expect(kernel.nameEvenBuckets(column, address, times.length, bucketMs, originMs)).toBeTruthy();
    const startOf = (time: number) => time - ((((time - originMs) % bucketMs) + bucketMs) % bucketMs);
    expect(times.map((_, row) => cellText(column, row))).toEqual(
      times.map((time) => (Number.isNaN(time) ? "" : model(startOf(time)))),
    );
  },
);
