import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sum, totalBytes } from "../../src/core/sum.ts";
import { GIB, KIB, MIB } from "../../src/core/units.ts";
import { type Budget, divideMemory } from "../../src/engine/coordinator/budget.ts";
import { mergeRoom, mergeToFit } from "../../src/engine/coordinator/merge-phase.ts";
import { MAX_FAN_IN, mergeBytes, type Run } from "../../src/shuffle/run.ts";
import { folderWith } from "../helpers.ts";
import { property } from "../property.ts";

/** It stands for the first runs from `first` up to, but without, `end`. */
type Span = Run & { first: number; end: number };

const fits = (runs: Run[], budget: Budget) => runs.length <= MAX_FAN_IN && sum(runs, mergeBytes) <= mergeRoom(budget);

function spansOf(folder: string, largestBlocks: number[]): Span[] {
  return largestBlocks.map((largestBlock, first) => {
    return { path: join(folder, `${first}`), bytes: largestBlock, partitions: 1, largestBlock, first, end: first + 1 };
  });
}

function expectNeighbours(spans: Span[]): void {
  expect(spans.slice(1).map(({ first }) => first)).toEqual(spans.slice(0, -1).map(({ end }) => end));
}

async function merged(runs: Span[], budget: Budget) {
  const groups: Span[][] = [];
  const left = await mergeToFit(runs, budget, async (given) => {
    const group = given as Span[];
    const [{ path }, { end }] = [group[0], group.at(-1)!];
    const largestBlock = Math.max(...group.map((run) => run.largestBlock));
    groups.push(group);
    return { ...group[0], path: `${path}-${end}`, end, largestBlock, bytes: totalBytes(group) };
  });
  return { left: left as Span[], groups };
}

const request = fc.record({
  budget: fc
    .tuple(fc.constantFrom(256 * MIB, GIB, 8 * GIB), fc.integer({ min: 1, max: 8 }))
    .map(([cap, workers]) => divideMemory(cap, workers)),
  blocks: fc.array(fc.constantFrom(KIB, 64 * KIB, 64 * KIB, MIB, 8 * MIB), { minLength: 1, maxLength: 12 }),
  count: fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 2 * MAX_FAN_IN })),
});

property(
  "neighbours are merged until the runs fit, and their order is kept",
  40,
  request,
  async ({ budget, blocks, count }) => {
    const runs = spansOf(
      folderWith(),
      Array.from({ length: count }, (_, index) => blocks[index % blocks.length]),
    );
    const { left, groups } = await merged(runs, budget);
    for (const spans of [...groups, left]) {
      expectNeighbours(spans);
      expect(fits(spans, budget)).toBe(true);
    }
    expect([left[0].first, left.at(-1)!.end]).toEqual([0, count]);
  },
);

test("runs that fit are left alone", async () => {
  const runs = spansOf(folderWith(), [MIB, MIB, MIB]);
  expect(await merged(runs, divideMemory(256 * MIB, 1))).toEqual({ left: runs, groups: [] });
});

test("runs that are each too large become one, and their files are removed", async () => {
  const runs = spansOf(folderWith({ 0: "", 1: "", 2: "" }), [GIB, GIB, GIB]);
  const { left } = await merged(runs, divideMemory(256 * MIB, 1));
  expect(left).toMatchObject([{ first: 0, end: 3 }]);
  expect(runs.filter(({ path }) => existsSync(path))).toEqual([]);
});
