import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { KIB, MIB } from "../../src/core/units.ts";
import { generate } from "../../src/benchmark/generate.ts";
import { KINDS, type Kind } from "../../src/benchmark/kinds.ts";

const bytesOf = (kind: Kind, sizeBytes: number, seed = 1) => Buffer.concat([...generate(kind, sizeBytes, seed)]);
const linesOf = (kind: Kind, sizeBytes = 200 * KIB) => bytesOf(kind, sizeBytes).toString().trimEnd().split("\n");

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
