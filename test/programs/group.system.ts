// Inputs with many groups.
import { expect, test } from "vitest";
import { group } from "../../dist/index.js";
import { seededRandom } from "../property.ts";
import { model, textOf } from "./group-model.ts";
import { CSV_HEADER, written } from "./records.ts";
import { partsOf } from "./sweep.ts";

test("groups that spill and are cut into ranges stay whole, one of them with half of all records", async () => {
  const random = seededRandom(1);
  const all = Array.from({ length: 400_000 }, () => ({
    user: `${"long prefix ".repeat(3)}${random(300_000)}`,
    kind: random(2) ? "hot" : `kind ${random(20_000)}`,
    amount: (random(10_000_000) / 100).toFixed(2),
    time: "",
  }));
  const agg = ["count", "distinct:user", "p95:amount", "sum:amount", "first:user", "last:amount"];
  const settings = { workers: 2, memory: "256M", files: 1, gzip: false };
  const lines = all.map((sale) => written(sale, "csv"));
  const { parts, stats } = await partsOf(group, { format: "csv", by: "kind", agg }, settings, lines, CSV_HEADER);
  expect(parts[0] === textOf(model(all, ["kind"], agg))).toBe(true);
  expect(stats.counters.spills).toBeGreaterThan(2);
  expect(stats.tasks.filter(({ name }) => name === "reduce").length).toBeGreaterThan(1);
});

test.each([1, 3, 40])("--top %i of many groups, with ties and missing values, is each part's own", async (top) => {
  const random = seededRandom(top);
  const all = Array.from({ length: 120_000 }, () => ({
    user: `user ${random(200_000)}`,
    kind: random(2) ? "a" : "b",
    amount: random(10) ? (random(3000) - 2000).toFixed(2) : "",
    time: "",
  }));
  const options = { format: "csv", by: "user", agg: "max:amount", top, route: "kind=a" };
  const lines = all.map((sale) => written(sale, "csv"));
  const { parts } = await partsOf(group, options, { workers: 2, files: 1, gzip: false }, lines, CSV_HEADER);
  const ofKind = (wanted: string) => all.filter(({ kind }) => kind === wanted);
  expect(parts).toEqual(["a", "b"].map((kind) => textOf(model(ofKind(kind), ["user"], ["max:amount"], top))));
});

test("percentiles of more numbers than a reducer's memory holds are exact", async () => {
  const random = seededRandom(2);
  // One column is spread out, and the other has mostly one value.
  const all = Array.from({ length: 1_500_000 }, () => [(random(2e9) - 5e8) / 1000, random(10) ? 200 : random(600)]);
  const percents = [1, 50, 99.9, 100];
  const agg = ["a", "b"].flatMap((field) => percents.map((percent) => `p${percent}:${field}`));
  const settings = { workers: 2, memory: "256M", files: 1, gzip: false };
  const { parts } = await partsOf(group, { format: "csv", agg }, settings, all.map(String), "a,b");
  const expected = [0, 1].flatMap((column) => {
    const sorted = Float64Array.from(all, (row) => row[column]).sort();
    return percents.map((percent) => sorted[Math.ceil((percent * all.length) / 100) - 1]);
  });
  expect(parts).toEqual([`${expected.join("\t")}\n`]);
});

test("a very long number has a percentile beside many other fields that have one", async () => {
  const fields = Array.from({ length: 60 }, (_, index) => `f${index}`);
  const long = `0.${"7".repeat(1_000_000)}`;
  const lines = ["1", `${long}2`, "0.5", `${long}1`, `${long}3`].map((first) =>
    fields.map((_, at) => (at ? 4 : first)),
  );
  const agg = ["p1:f0", "p100:f0", ...fields.map((field) => `p50:${field}`)];
  const settings = { workers: 1, memory: "256M", files: 1, gzip: false };
  const { parts } = await partsOf(group, { format: "csv", agg }, settings, lines.map(String), fields.join());
  expect(parts[0].replace(long, "LONG")).toBe(`0.5\t1\tLONG2${"\t4".repeat(fields.length - 1)}\n`);
});

test.each(["user", "user,kind"])("few groups by %s stay apart while the table spills", async (list) => {
  const by = list.split(",");
  const random = seededRandom(by.length);
  // Keys that differ only in their length, in their last byte, or in bytes that a key escapes.
  const ends = ["", "\0", "\x01", "\x01\x01", "\x02", "\x1b", "\x1c", "y"];
  const users = [0, 1, 14, 15, 16, 24, 25, 26, 27, 28, 255, 256].flatMap((length) =>
    ends.map((end) => "x".repeat(length) + end),
  );
  const all = Array.from({ length: 600_000 }, (_, row) => ({
    user: random(8) ? users[random(8 * 8)] : users[random(users.length)],
    kind: random(2) ? "" : "k",
    amount: (((row * 7919) % 1_000_003) / 100 - 2000).toFixed(2),
    time: "",
  }));
  const agg = ["count", "sum:amount", "min:amount", "max:amount", "mean:amount", "p95:amount"];
  const lines = all.map((sale, row) => JSON.stringify({ ...sale, row }));
  const options = { format: "jsonl", by, agg: [...agg, "distinct:row"] };
  const { parts, stats } = await partsOf(group, options, { workers: 2, memory: "256M", files: 1, gzip: false }, lines);
  expect(parts[0] === textOf(model(all, by, [...agg, "count"]))).toBe(true);
  expect(stats.counters.spills).toBeGreaterThan(2);
});
