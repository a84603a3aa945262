import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../../src/core/sum.ts";
import { GIB, MIB } from "../../src/core/units.ts";
import { evenTasks, MAX_PLANNED_SPLITS, splitsOf } from "../../src/engine/coordinator/splits.ts";
import type { Input, Split } from "../../src/input/input.ts";
import { property } from "../property.ts";
import { inputOf } from "./inputs.ts";

function anyInputs(maxBytes: number): fc.Arbitrary<Input[]> {
  const file = fc.tuple(fc.oneof(fc.nat(2), fc.nat(maxBytes)), fc.constantFrom("file", "file", "stream"));
  return fc.array(file).map((files) => files.map(([bytes, access], index) => inputOf(bytes, access, index)));
}

/** Joins each split to the one before if it continues that, which must leave each input whole. */
function expectCover(splits: Split[], inputs: Input[]): void {
  const joined: Split[] = [];
  for (const split of splits) {
    const last = joined.at(-1);
    if (last?.input === split.input && last.end === split.start && split.end > split.start) last.end = split.end;
    else joined.push({ ...split });
  }
  expect(joined).toEqual(
    inputs.map((input) => ({ input, start: 0, end: input.access === "stream" ? Infinity : input.bytes })),
  );
}

property(
  "splits cover each input exactly, in order",
  300,
  fc.tuple(anyInputs(500), fc.integer({ min: 1, max: 600 })),
  ([inputs, splitBytes]) => {
    const splits = [...splitsOf(inputs, splitBytes)];
    expectCover(splits, inputs);
    expect(splits.filter(({ input, start, end }) => input.access === "file" && end - start > splitBytes)).toEqual([]);
  },
);

property(
  "tasks cover each input exactly, and none is empty",
  300,
  fc.tuple(anyInputs(GIB), fc.integer({ min: 1, max: 16 })),
  ([inputs, workers]) => {
    const tasks = [...evenTasks(inputs, workers)];
    expectCover(
      tasks.flatMap(({ splits }) => splits),
      inputs,
    );
    expect(tasks.filter(({ splits }) => splits.length === 0)).toEqual([]);
  },
);

test("a large file gives each worker an equal task, and a small one is one task", () => {
  const sizesFor = (bytes: number) =>
    [...evenTasks([inputOf(bytes)], 4)].map(({ splits }) =>
      Math.round(sum(splits, ({ start, end }) => end - start) / MIB),
    );
  expect(sizesFor(GIB)).toEqual([256, 256, 256, 256]);
  expect(sizesFor(MIB)).toEqual([1]);
});

test("a task has no more splits than are worth a copy", () => {
  const inputs = Array.from({ length: MAX_PLANNED_SPLITS + 1 }, (_, index) => inputOf(1, "file", index));
  expect([...evenTasks(inputs, 1)].map(({ splits }) => splits.length)).toEqual([MAX_PLANNED_SPLITS, 1]);
});
