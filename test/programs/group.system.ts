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
