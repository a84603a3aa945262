// Each stated limit, under the smallest memory cap.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

const MIB = 2 ** 20;
const CAPPED = ["--memory", "256M", "--workers", "2"];
const capped = (args: string[], files: Record<string, string>, status = 0) =>
  mapfold([...args, ...CAPPED], { cwd: folderWith(files), status });
const rows = (count: number, row: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${row(index)}\n`).join("");

test("a record over --max-record is bad, at any split size", () => {
  const files = { a: `b\n${"x".repeat(MIB)}\na\n` };
  expect(capped(["sort", "--max-record", "1K", "a"], files, 1).stderr).toContain(
    "a:2: longer than --max-record (1 KiB)",
  );
  expect(capped(["sort", "--max-record", "1K", "--skip-bad", "--split-size", "100K", "a"], files)).toMatchObject({
    stdout: "a\nb\n",
    stderr: "mapfold: left out 1 bad record\n",
  });
});

test("a record that only the cap refuses is never skipped, and one over the default limit is", () => {
  expect(capped(["sort", "--skip-bad", "a"], { a: `b\n${"x".repeat(20 * MIB)}\n` }, 1).stderr).toContain(
    "Raise --memory",
  );
  expect(capped(["sort", "--skip-bad", "a"], { a: `b\n${"x".repeat(65 * MIB)}\na\n` }).stdout).toBe("a\nb\n");
});

test("records of 2 MiB pass through every command", () => {
  const long = "x".repeat(2 * MIB);
  const files = { "a.csv": `k,v\n${long},1\nb,2\n${long},1\n` };
  expect(capped(["dedupe", "--keep-order", "a.csv"], files).stdout === `k,v\n${long},1\nb,2\n`).toBe(true);
  expect(capped(["sort", "--by", "k:desc", "a.csv"], files).stdout === `k,v\n${long},1\n${long},1\nb,2\n`).toBe(true);
  const top = capped(
    ["group", "--by", "k", "--agg", "sum:v,p50:v,distinct:v,first:v", "--top", "1", "--where", "v=1", "a.csv"],
    files,
  );
  expect(top.stdout === `${long}\t2\t1\t1\t1\n`).toBe(true);
});

test("a long key can have many aggregates", () => {
  const long = "x".repeat(2 * MIB);
  const args = ["group", "--by", "k", "--agg", "p50:v,distinct:v,first:v,last:v,distinct:w,first:w,last:w", "a.csv"];
  expect(capped(args, { "a.csv": `k,v,w\n${long},1,2\n` }).stdout.replace(long, "…")).toBe("…\t1\t1\t1\t1\t1\t2\t2\n");
});

test("--rejects lists the first 256 KiB of a record", () => {
  const cwd = folderWith({ "a.jsonl": `{"k":1}\n${"\x01".repeat(2 * MIB)}\n` });
  mapfold(["group", "--by", "k", "--rejects", "r", "a.jsonl", ...CAPPED], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, "r"), "utf8")).text).toHaveLength(MIB / 4);
});

test("JSON nests 1000 deep", () => {
  const nested = (depth: number) => `{"k":1,"v":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}\n`;
  const args = ["group", "--by", "k", "a.jsonl"];
  expect(capped(args, { "a.jsonl": nested(1000) }).stdout).toBe("1\t1\n");
  expect(capped(args, { "a.jsonl": nested(500_000) }, 1).stderr).toContain("a.jsonl:1: JSON that nests over 1000 deep");
});

test("a table has 65,536 columns", () => {
  const table = (width: number) => ({
    "a.csv": rows(2, (row) => Array.from({ length: width }, (_, cell) => `${"cv"[row]}${cell}`).join()),
  });
  expect(capped(["group", "--by", "c65535", "a.csv"], table(65_536)).stdout).toBe("v65535\t1\n");
  expect(capped(["group", "--by", "c0", "a.csv"], table(65_537), 1).stderr).toContain("over 65536 columns");
});

test("a job has 10,000 reducers", () => {
  expect(capped(["wordcount", "-R", "10000", "a"], { a: "a b a\n" }).stdout).toBe("a\t2\nb\t1\n");
  expect(capped(["wordcount", "-R", "10001", "a"], { a: "" }, 2).stderr).toContain("to 10000");
});

test("a job has 10,000 counters and 100 named outputs", () => {
  const files = { a: rows(10_001, String) };
  expect(capped(["run", "--map", "context.count(line)", "a"], files, 1).stderr).toContain("10000 counters at most");
  expect(capped(["run", "--map", "context.output('n' + line).emit(1)", "-o", "out", "a"], files, 1).stderr).toContain(
    "100 named outputs",
  );
  const inSmallTasks = ["run", "--map", "context.output('n' + line).emit(1)", "--split-size", "200", "-o", "out", "a"];
  expect(capped(inSmallTasks, { a: rows(101, String) }, 1).stderr).toContain("100 named outputs");
  capped(inSmallTasks, { a: rows(100, String) });
});

test("a lookup table counts against the cap", () => {
  const table = (count: number) => ({
    "t.csv": `k,v\n${rows(count, (key) => `${key},value ${key}`)}`,
    "a.csv": "k\n7\n199999\n",
  });
  const args = ["group", "--by", "v", "--lookup", "t.csv", "--on", "k", "--stats", "stats.json", "a.csv"];
  const cwd = folderWith(table(200_000));
  expect(mapfold([...args, ...CAPPED], { cwd }).stdout).toBe("value 199999\t1\nvalue 7\t1\n");
  expect(JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8")).peakRssBytes).toBeLessThan(256 * MIB);
});
