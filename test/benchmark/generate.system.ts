import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { KIB, MIB } from "../../src/core/units.ts";
import { generate } from "../../src/benchmark/generate.ts";
import { KINDS, type Kind } from "../../src/benchmark/kinds.ts";
import type { Shape } from "../../src/benchmark/shape.ts";

const bytesOf = (kind: Kind, sizeBytes: number, seed = 1) => Buffer.concat([...generate(kind, { sizeBytes }, seed)]);
const linesOf = (kind: Kind, sizeBytes = 200 * KIB) => bytesOf(kind, sizeBytes).toString().trimEnd().split("\n");
const rowsOf = (kind: Kind, shape: Shape) =>
  Buffer.concat([...generate(kind, shape, 1)])
    .toString()
    .trimEnd()
    .split("\n");

test.each(Object.keys(KINDS) as Kind[])("%s follows its seed, and ends with the line that reaches the size", (kind) => {
  const size = 150 * KIB;
  const bytes = bytesOf(kind, size);
  expect(bytes.equals(bytesOf(kind, size))).toBe(true);
  expect(bytes.equals(bytesOf(kind, size, 2))).toBe(false);
  expect(bytes.indexOf("\n", size - 1)).toBe(bytes.length - 1);
  expect(bytes.toString()).not.toMatch(/undefined|NaN|\ufffd/);
});

test("access lines are in the combined format", () => {
  const combined =
    /^\S+ - - \[\d\d\/Mar\/2026(:\d\d){3} \+0000\] "(GET|POST) \/\S+ HTTP\/1\.1" \d{3} (\d+|-) "\S+" ".+"$/;
  expect(linesOf("access").filter((line) => !combined.test(line))).toEqual([]);
});

test("events are JSON, in order of time", () => {
  const times = linesOf("jsonl").map((line) => JSON.parse(line).time);
  expect(times).toEqual(times.map((time) => new Date(time).toISOString()).sort());
});

test("shuffled events have the same keys in many orders", () => {
  const keyLists = linesOf("shuffled-jsonl").map((line) => Object.keys(JSON.parse(line)));
  expect(new Set(keyLists.map(String)).size).toBeGreaterThan(500);
  expect(new Set(keyLists.map((keys) => String(keys.toSorted()))).size).toBe(1);
});

test("mixed lines are JSON of many shapes, and only some have a latency", () => {
  const records = linesOf("mixed-jsonl").map((line) => JSON.parse(line));
  expect(new Set(records.map((record) => String(Object.keys(record)))).size).toBeGreaterThan(50);
  expect(new Set(records.map(({ ms }) => typeof ms))).toEqual(new Set(["number", "undefined"]));
});

test("sales are CSV with some quoted commas", () => {
  const sales = parse<Record<string, string>>(bytesOf("sales", 200 * KIB), { columns: true });
  expect(new Set(sales.map(({ sex }) => sex))).toEqual(new Set(["男", "女", "未知"]));
  expect(sales.some(({ item }) => item.includes(","))).toBe(true);
  expect(sales.filter(({ amount }) => !/^\d+\.\d\d$/.test(amount))).toEqual([]);
});

test("about 57% of lines are distinct", () => {
  const lines = linesOf("lines", 2 * MIB);
  expect(new Set(lines).size / lines.length).toBeCloseTo(0.57, 1);
});

test("records have 100 bytes", () => {
  expect(new Set(linesOf("records").map((line) => line.length + 1))).toEqual(new Set([100]));
});

test.each([1, 2, 3001])("%i rows are that many records, whatever else is written", (rows) => {
  expect(rowsOf("records", { rows })).toHaveLength(rows);
  expect(rowsOf("few-keys", { rows })).toHaveLength(1 + rows);
  expect(rowsOf("graph", { rows })).toHaveLength(rows);
  expect(rowsOf("app", { rows }).filter((line) => line.startsWith("2026-"))).toHaveLength(rows);
});

test("a graph has whole nodes, no loops, and a few nodes with many of the links", () => {
  const edges = rowsOf("graph", { rows: 100_000 }).map((line) => line.split("\t").map(Number));
  const isNode = (node: number) => Number.isInteger(node) && node >= 0 && node < 10_000;
  expect(edges.filter(([from, to]) => !isNode(from) || !isNode(to) || from === to)).toEqual([]);
  expect(new Set(edges.flat()).size).toBeGreaterThan(9900);
  const degrees = new Uint32Array(10_000);
  for (const [, to] of edges) degrees[to]++;
  degrees.sort().reverse();
  expect(degrees[0]).toBeGreaterThan(100 * degrees[degrees.length >> 1]);
});

test("the points of one cluster lie around its centre in a bell, and ten clusters leave most of the plane empty", () => {
  const points = (keys?: number) =>
    rowsOf("points", { rows: 5000, keys })
      .slice(1)
      .map((row) => row.split(",").map(Number));
  const xs = points(1)
    .map(([x]) => x)
    .sort((a, b) => a - b);
  expect((xs[4207] - xs[793]) / 100).toBeCloseTo(1, 0);
  const squares = new Set(points().map((point) => String(point.map((at) => Math.floor(at / 50)))));
  expect(squares.size).toBeGreaterThan(30);
  expect(squares.size).toBeLessThan(100);
});

test("visits name the table's users: nine in ten by default, and all with keys", () => {
  const users = new Set(rowsOf("users-csv", { rows: 2000 }).map((row) => row.split(",")[0]));
  const known = (shape: Shape) =>
    rowsOf("visits-jsonl", shape).filter((line) => users.has(JSON.parse(line).user)).length;
  expect(known({ rows: 2000 }) / 2000).toBeCloseTo(0.9, 1);
  expect(known({ rows: 9000, keys: 2000 })).toBe(9000);
});
