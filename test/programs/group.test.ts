import fc from "fast-check";
import { expect, test } from "vitest";
import { group } from "../../dist/index.js";
import { byBytes, groupBy, hadoopPart } from "../models.ts";
import { property, seededRandom } from "../property.ts";
import {
  byFields,
  byNumber,
  CONDITIONS,
  CSV_HEADER,
  format,
  refined,
  refining,
  type Sale,
  sales,
  written,
} from "./records.ts";
import { engine, partsOf, textOfLines } from "./sweep.ts";

const KEYS: Record<string, (sale: Sale) => string> = {
  user: ({ user }) => user,
  kind: ({ kind }) => kind,
  "time:1h": ({ time }) => `${time.slice(0, 13)}:00:00Z`,
};

const present = (rows: Sale[], field: keyof Sale) => rows.map((row) => row[field]).filter(Boolean);
const amounts = (rows: Sale[]) =>
  present(rows, "amount")
    .map(Number)
    .sort((a, b) => a - b);
const cents = (rows: Sale[]) => amounts(rows).reduce((total, amount) => total + Math.round(amount * 100), 0);
const percentile = (percent: number) => (rows: Sale[]) =>
  amounts(rows).at(Math.ceil((percent * amounts(rows).length) / 100) - 1);

const AGGREGATES: Record<string, (rows: Sale[]) => string | number | undefined> = {
  count: (rows) => rows.length,
  "count:amount>=1": (rows) => rows.filter(CONDITIONS["amount>=1"]).length,
  "sum:amount": (rows) => (cents(rows) / 100).toFixed(amounts(rows).length > 0 ? 2 : 0),
  "min:amount": (rows) => amounts(rows)[0],
  "max:amount": (rows) => amounts(rows).at(-1),
  "mean:amount": (rows) => (amounts(rows).length > 0 ? cents(rows) / (100 * amounts(rows).length) : undefined),
  "p50:amount": percentile(50),
  "p95:amount": percentile(95),
  "distinct:user": (rows) => new Set(present(rows, "user")).size,
  "first:user": (rows) => present(rows, "user")[0],
  "last:amount": (rows) => present(rows, "amount").at(-1),
};

const escaped = (cell: string) => cell.replace(/[\t\n\\]/g, (plain) => JSON.stringify(plain).slice(1, -1));

function model(rows: Sale[], by: string[], agg: string[], top?: number): string[][] {
  const table = [...groupBy(rows, (row) => JSON.stringify(by.map((key) => KEYS[key](row))))]
    .map(([key, members]): string[] => [
      ...JSON.parse(key),
      ...agg.map((name) => String(AGGREGATES[name](members) ?? "")),
    ])
    .sort(byFields(...by.map((_, cell) => (a: string[], b: string[]) => byBytes(a[cell], b[cell]))));
  return top ? table.sort((a, b) => byNumber(b[by.length], a[by.length])).slice(0, top) : table;
}

const textOf = (table: string[][]) => textOfLines(table.map((row) => row.map(escaped).join("\t")));

const query = fc.record({
  by: fc.shuffledSubarray(Object.keys(KEYS)),
  agg: fc.shuffledSubarray(Object.keys(AGGREGATES), { minLength: 1 }),
  top: fc.constantFrom(undefined, undefined, 1, 4),
});

property(
  "group agrees with its model",
  50,
  fc.tuple(sales, format, query, refining, engine),
  async ([all, as, { by, agg, top }, refine, settings]) => {
    if (/^(first|last)/.test(agg[0])) top = undefined;
    const lines = all.map((sale) => written(sale, as));
    const { parts } = await partsOf(
      group,
      { format: as, by, agg, top, ...refine },
      settings,
      lines,
      as === "csv" ? CSV_HEADER : undefined,
    );
    const expected = refined(all, refine).map((rows) => model(rows, by, agg, top));
    if (by.length === 0 && !refine.route && expected[0].length === 0)
      expected[0].push(agg.map((name) => String(AGGREGATES[name]([]) ?? "")));
    expect(parts).toEqual(expected.map(textOf));
  },
);

property("a group's part is Hadoop's for its key", 5, fc.tuple(sales, engine), async ([all, settings]) => {
  const agg = ["count", "distinct:user", "p50:amount"];
  const lines = all.map((sale) => written(sale, "jsonl"));
  const { parts } = await partsOf(group, { format: "jsonl", by: "user", agg, reducers: 5 }, settings, lines);
  const table = model(all, ["user"], agg);
  expect(parts).toEqual(
    [0, 1, 2, 3, 4].map((part) => textOf(table.filter(([user]) => hadoopPart(Buffer.from(user), 5) === part))),
  );
});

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
  const options = { format: "csv", by: "user", agg: "max:amount", top, route: ["kind=a"] };
  const lines = all.map((sale) => written(sale, "csv"));
  const { parts } = await partsOf(group, options, { workers: 2, files: 1, gzip: false }, lines, CSV_HEADER);
  const ofKind = (wanted: string) => all.filter(({ kind }) => kind === wanted);
  expect(parts).toEqual(["a", "b"].map((kind) => textOf(model(ofKind(kind), ["user"], ["max:amount"], top))));
});
