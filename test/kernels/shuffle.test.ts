// Keys and values are strings with one character for each byte, so that `<` is byte order.
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { Heartbeat } from "../../src/core/heartbeat.ts";
import { cellBytes, setCell } from "../../src/kernels/columns.ts";
import type { Column } from "../../src/kernels/exports.ts";
import { bytes, kernel } from "../../src/kernels/kernel.ts";
import { allocate, allocateColumn, BATCH_ROWS, resetMemory } from "../../src/kernels/memory.ts";
import { MergedPairs } from "../../src/shuffle/merge.ts";
import type { Pairs } from "../../src/shuffle/pairs.ts";
import { RunWriter } from "../../src/shuffle/run-writer.ts";
import { Table, type TableOptions } from "../../src/shuffle/table.ts";
import { groupBy, hadoopPart } from "../models.ts";
import { property, seededRandom } from "../property.ts";
import { sharedFolder } from "../temporary.ts";

type Pair = [key: string, value: string];

const folder = sharedFolder();
const MAX_KEY_BYTES = 1400;

const shape = fc.record({
  seed: fc.nat(),
  count: fc.oneof(fc.nat(40), fc.nat(700), fc.nat(6000)),
  alphabet: fc.constantFrom(
    "\0",
    "\0\x01",
    "ab",
    "\0a\xff",
    "\x7f\x80\xfe\xff",
    "abcdefghijklmnopqrstuvwxyz0123456789",
  ),
  prefixBytes: fc.constantFrom(0, 0, 0, 3, 4, 7, 8, 11, 12, 16, 200, 1300),
  tailBytes: fc.constantFrom(1, 3, 6, 10, 18, 40),
  order: fc.constantFrom("random", "random", "ascending", "descending"),
  partitions: fc.constantFrom(1, 1, 2, 7),
  tableBytes: fc.constantFrom(2 ** 20, 2 ** 24),
  batchRows: fc.constantFrom(7, 100, BATCH_ROWS),
});
type Shape = typeof shape extends fc.Arbitrary<infer T> ? T : never;

const byKey = ([a]: Pair, [b]: Pair) => Number(a > b) - Number(a < b);

/** Each value is the pair's place in the input, which shows whether an order is stable. */
function pairsOf({ seed, count, alphabet, prefixBytes, tailBytes, order }: Shape): Pair[] {
  const random = seededRandom(seed);
  const letters = (length: number) => Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");
  const prefix = letters(prefixBytes);
  const keys = Array.from(
    { length: count },
    () => (random(20) ? prefix : prefix.slice(0, random(prefixBytes))) + letters(random(tailBytes + 1)),
  );
  if (order !== "random") keys.sort();
  if (order === "descending") keys.reverse();
  return keys.map((key, index) => [key, String(index)]);
}

/** Hands the pairs to a new table in batches. `add` gets the table and a batch, and returns whether to spill. */
function fill(
  pairs: Pair[],
  { partitions, tableBytes, batchRows }: Shape,
  drain: TableOptions["drain"],
  add: (table: Table, keys: Column, values: Column, count: number) => boolean | void,
): void {
  const [keys, values] = [allocateColumn(), allocateColumn()];
  const texts = allocate(BATCH_ROWS * MAX_KEY_BYTES);
  const table = new Table({ bytes: tableBytes, partitions, rule: "hash", drain });
  for (let first = 0; first < pairs.length; first += batchRows) {
    const batch = pairs.slice(first, first + batchRows);
    let at = texts;
    batch.forEach((pair, row) =>
      pair.forEach((text, side) => {
        setCell(side ? values : keys, row, at, text.length);
        at += bytes.write(text, at, "latin1");
      }),
    );
    if (add(table, keys, values, batch.length)) table.flush();
  }
  table.flush();
}

/** Also checks that a key is marked as repeated exactly when it is. */
function listed(pairs: Pairs | undefined): Pair[] {
  const all: Pair[] = [];
  for (let count; pairs && (count = pairs.next()) > 0;) {
    for (let row = 0; row < count; row++) {
      const key = cellBytes(pairs.keys, row).toString("latin1");
      if (pairs.repeatsKey(row) !== (key === all.at(-1)?.[0])) expect.fail(`pair ${all.length} is marked wrongly`);
      all.push([key, cellBytes(pairs.values, row).toString("latin1")]);
    }
  }
  return all;
}

function sortedPart(pairs: Pair[], partition: number, partitions: number): Pair[] {
  return pairs.filter(([key]) => hadoopPart(Buffer.from(key, "latin1"), partitions) === partition).sort(byKey);
}

function expectSame(actual: Pair[], expected: Pair[]): void {
  const at = expected.findIndex(([key, value], index) => key !== actual[index]?.[0] || value !== actual[index][1]);
  expect({ count: actual.length, at, pair: actual[at] }).toEqual({ count: expected.length, at, pair: expected[at] });
}

property("the sort is stable, and in byte order within Hadoop's partitions", 150, shape, (options) => {
  resetMemory();
  const pairs = pairsOf(options);
  let drained = 0;
  const drain: TableOptions["drain"] = (_, pairsIn) => {
    const parts = Array.from({ length: options.partitions }, (_item, partition) => listed(pairsIn(partition)));
    const held = pairs.slice(drained, (drained += parts.flat().length));
    parts.forEach((part, partition) => expectSame(part, sortedPart(held, partition, options.partitions)));
  };
  fill(pairs, options, drain, (table, ...batch) => table.append(...batch));
  expect(drained).toBe(pairs.length);
});

property(
  "the table counts each key, and keeps its first or last value",
  150,
  fc.tuple(shape, fc.constantFrom("count", "first", "last")),
  ([options, kept]) => {
    resetMemory();
    const pairs = pairsOf(options);
    const found: Pair[] = [];
    const drain: TableOptions["drain"] = (_, pairsIn) => {
      for (let partition = 0; partition < options.partitions; partition++) found.push(...listed(pairsIn(partition)));
    };
    fill(pairs, options, drain, (table, keys, values, count) => {
      if (kept !== "count") return table.put(keys, values, count, 0, kept === "last");
      table.put(keys, 0, count, 8);
      kernel.countRows(table.states, count, 0);
    });
    const merged = (all: Pair[], weigh: (value: string) => number) =>
      [...groupBy(all, ([key]) => key)]
        .map(([key, group]): Pair => {
          if (kept !== "count") return group.at(kept === "first" ? 0 : -1)!;
          return [key, String(group.reduce((total, [, value]) => total + weigh(value), 0))];
        })
        .sort(byKey);
    expectSame(
      merged(found, (state) => Buffer.from(state, "latin1").readDoubleLE()),
      merged(pairs, () => 1),
    );
  },
);

property("merged runs are one stable order, however it is cut into ranges", 150, shape, (options) => {
  resetMemory();
  const pairs = pairsOf(options);
  const random = seededRandom(options.seed);
  let paths = 0;
  const writer = new RunWriter(options.partitions, () => join(folder, String(paths++)));
  try {
    fill(
      pairs,
      options,
      (size, pairsIn) => writer.write(size, pairsIn),
      (table, ...batch) => {
        table.append(...batch);
        return writer.runs.length < 70 && random(3) === 0;
      },
    );
    const merge = new MergedPairs(writer.runs, new Heartbeat());
    const keys = [...writer.cutSamples.map(({ key }) => key), ...pairs.slice(0, 20).map(([key]) => key)].filter(
      Boolean,
    );
    for (let partition = 0; partition < options.partitions; partition++) {
      const cuts = [
        ...new Set(Array.from({ length: keys.length && random(5) }, () => keys[random(keys.length)])),
      ].sort();
      const ranges = [undefined, ...cuts].map((from, index) => ({ partition, from, to: cuts[index] }));
      expectSame(
        ranges.flatMap((range) => listed(merge.open(range))),
        sortedPart(pairs, partition, options.partitions),
      );
    }
  } finally {
    for (const { path } of writer.runs) rmSync(path);
  }
});
