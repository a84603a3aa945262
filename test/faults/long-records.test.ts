// Records near and past --max-record, in the formats where a record can have several lines.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

test("a multi-line record ends where a long line opens the next", () => {
  const input = `S small\nS ${"a".repeat(900_000)}\nS ${"b".repeat(900_000)}\nS short\nS ${"c".repeat(2_000_000)}\nS last\n`;
  const args = [
    "run",
    "--map",
    "emit(line.length)",
    "-R",
    "0",
    "--record-start",
    "^S ",
    "--max-record",
    "1M",
    "--skip-bad",
  ];
  const { stdout, stderr } = mapfold(args, { input });
  expect(stdout).toBe("7\n900002\n900002\n7\n6\n");
  expect(stderr).toContain("left out 1 bad record");
});

test("the lines of an overlong quoted cell never become rows", () => {
  const input = `k,v\na,1\nb,"${"inner,1\n".repeat(60_000)}"\nc,2\n`;
  const args = ["group", "--format", "csv", "--by", "k", "--max-record", "100K", "--skip-bad"];
  const { stdout, stderr } = mapfold(args, { input, status: 1 });
  expect(stdout).toBe("");
  expect(stderr).toMatch(/no telling where it ends.*--max-record/);
});

test("piped CSV whose first row is longer than a scratch segment", () => {
  const input = `a,${"x".repeat(4_500_000)}\n${`k,${"x".repeat(100)}\n`.repeat(400_000)}`;
  const { stdout } = mapfold(["group", "--format", "csv", "--no-header", "--by", "1", "-j", "1"], { input });
  expect(stdout).toBe("a\t1\nk\t400000\n");
});

test("listing huge rejects keeps the memory cap", () => {
  const cwd = folderWith({ "in.jsonl": `{"a":1}\n${`${"\x01".repeat(2_500_000)}\n`.repeat(12)}` });
  mapfold(["group", "--by", "a", "--memory", "256M", "--rejects", "bad", "--stats", "stats", "in.jsonl"], { cwd });
  const { peakRssBytes, counters } = JSON.parse(readFileSync(join(cwd, "stats"), "utf8"));
  expect(counters.badRecords).toBe(12);
  expect(peakRssBytes).toBeLessThan(256 * 2 ** 20);
});

test("long cells are escaped like short ones", () => {
  const cell = `=${'é"\\,'.repeat(3000)}`;
  const input = `${JSON.stringify({ k: cell })}\n`;
  const group = (format: string) => mapfold(["group", "--by", "k", "--output-format", format], { input }).stdout;
  expect(JSON.parse(group("jsonl"))).toEqual({ k: cell, count: 1 });
  expect(group("csv")).toBe(`k,count\n"'${cell.replaceAll('"', '""')}",1\n`);
});
