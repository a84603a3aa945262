import fc from "fast-check";
import { expect, test } from "vitest";
import { totalBytes } from "../../src/core/sum.ts";
import { GIB, MIB } from "../../src/core/units.ts";
import { cutRanges } from "../../src/engine/coordinator/cuts.ts";
import { partitionsOf, type Step } from "../../src/engine/task/step.ts";
import type { CutSample } from "../../src/shuffle/run.ts";
import { property } from "../property.ts";

function cut(step: Pick<Step, "cut" | "reducers">, samples: CutSample[], count: number, mostBytes = GIB) {
  const partitions = partitionsOf(step as Step);
  const cutSamples = samples.map((sample) => ({ ...sample, partition: sample.partition % partitions }));
  const partitionBytes = Array.from({ length: partitions }, (_, index) =>
    totalBytes(cutSamples.filter(({ partition }) => partition === index)),
  );
  return { partitions, ranges: cutRanges(step as Step, { runs: [], partitionBytes, cutSamples }, count, mostBytes) };
}

// With so few keys, many samples are equal, as they are when one key has most of the values.
const sample = fc.record({
  partition: fc.nat(4),
  key: fc.string({ unit: fc.constantFrom("\0", "a", "b", "\xff"), maxLength: 3 }),
  bytes: fc.integer({ min: 1, max: 4 * MIB }),
});
const anyCut = fc
  .tuple(
    fc.record({ cut: fc.constantFrom("anywhere", "into-parts"), reducers: fc.integer({ min: 1, max: 5 }) }),
    fc.array(sample, { maxLength: 60, size: "max" }),
    fc.integer({ min: 1, max: 32 }),
    fc.constantFrom(MIB, 16 * MIB, GIB),
  )
  .map((request) => ({ step: request[0], ...cut(...request) }));

property("a partition's ranges cover all keys once, in order", 500, anyCut, ({ partitions, ranges }) => {
  for (let partition = 0; partition < partitions; partition++) {
    const own = ranges.map(({ range }) => range).filter((range) => range.partition === partition);
    const cuts = own.slice(1).map(({ from }) => from);
    expect(own.map(({ from }) => from)).toEqual([undefined, ...cuts]);
    expect(own.map(({ to }) => to)).toEqual([...cuts, undefined]);
    expect(cuts).toEqual([...new Set(cuts)].sort());
    expect(cuts).not.toContain(undefined);
  }
});

property("ranges come in the order of their parts", 500, anyCut, ({ step, ranges }) => {
  const parts = ranges.map(({ part }) => part);
  expect(parts).toEqual(parts.toSorted((a, b) => a - b));
  expect(parts.at(-1)).toBeLessThan(step.reducers);
  if (step.cut === "anywhere") expect(parts).toEqual(ranges.map(({ range }) => range.partition));
});

test("evenly spread keys are cut into even parts", () => {
  const samples = [..."hgfedcba"].map((key) => ({ partition: 0, key, bytes: MIB }));
  const { ranges } = cut({ cut: "into-parts", reducers: 2 }, samples, 4);
  expect(ranges.map(({ part, range }) => [part, range.to])).toEqual([
    [0, "b"],
    [0, "d"],
    [1, "f"],
    [1, undefined],
  ]);
});
