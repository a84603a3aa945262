import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const parsedLines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const grouped = (keys: string[], ...options: string[]) =>
  mapfold(["group", "--by", "k", ...options], { input: jsonLines(keys.map((k) => ({ k }))) });

test("a table is aligned by the width that characters take", () => {
  expect(grouped(["abc", "e\u0301", "中文字", "😀", ...Array(10).fill("x")], "--output-format", "table").stdout).toBe(
    "k       count\nabc         1\ne\u0301           1\nx          10\n中文字      1\n😀          1\n",
  );
});

test("a very long cell sticks out of a table", () => {
  const long = "é".repeat(1_000_000);
  const { stdout } = grouped(["ab", long], "--output-format", "table");
  expect(stdout.replace(long, "…")).toBe("k   count\nab      1\n…      1\n");
});

test("csv guards text that would start a formula, and nothing else", () => {
  const { stdout } = grouped(["\t1", " =1", "+x", "-1.5", "=A1", "@a", 'a,"b"\n'], "--output-format", "csv");
  expect(parse(stdout).map(([key]) => key)).toEqual(["k", "'\t1", "' =1", "'+x", "-1.5", "'=A1", "'@a", 'a,"b"\n']);
});

test("jsonl has text as strings, numbers as numbers, and null for none", () => {
  const input = 'k,n\n007,1.50\n"a""\n",\n';
  const { stdout } = mapfold(["group", "--by", "k", "--agg", "count,max:n", "--output-format", "jsonl"], { input });
  expect(parsedLines(stdout)).toEqual([
    { k: "007", count: 1, "max:n": 1.5 },
    { k: 'a"\n', count: 1, "max:n": null },
  ]);
});

test("tsv with a header can be read back", () => {
  const { stdout } = grouped(["a\tb\\\n"], "--header");
  expect(stdout).toBe("k\tcount\na\\tb\\\\\\n\t1\n");
  expect(mapfold(["group", "--format", "tsv", "--by", "k", "--header"], { input: stdout }).stdout).toBe(stdout);
});

test("--compress gzip", () => {
  expect(String(gunzipSync(grouped(["a", "a"], "--compress", "gzip").bytes))).toBe("a\t2\n");
});

test("a key that begins with a byte-order mark keeps it through --top", () => {
  expect(grouped(["\ufeffa"], "--top", "1").stdout).toBe("\ufeffa\t1\n");
});

describe("bad records", () => {
  const files = { "a.csv": 'k,n\n"two\nlines",1\nb,x\nc,2\nd,3,4\n' };
  const SUM = ["group", "--agg", "sum:n", "a.csv"];

  test.each([[[]], [["--split-size", "3"]]])("the first stops the job, and all are listed in order: %j", (options) => {
    const cwd = folderWith(files);
    expect(mapfold([...SUM, ...options], { cwd, status: 1 }).stderr).toMatch(
      /^mapfold: a\.csv:4: n is "x", which is no number\n {2}b,x\n.*--skip-bad/,
    );
    expect(mapfold([...SUM, ...options, "-q", "--rejects", "r"], { cwd })).toMatchObject({
      stdout: "3\n",
      stderr: "mapfold: left out 2 bad records, listed in r\n",
    });
    expect(parsedLines(readFileSync(join(cwd, "r"), "utf8"))).toMatchObject([
      { line: 4, text: "b,x" },
      { line: 6, text: "d,3,4" },
    ]);
  });

  test("--max-bad allows just so many", () => {
    const cwd = folderWith(files);
    expect(mapfold([...SUM, "--max-bad", "2"], { cwd }).stdout).toBe("3\n");
    expect(mapfold([...SUM, "--max-bad", "1"], { cwd, status: 1 }).stderr).toMatch(/a\.csv:6: [^]*--max-bad/);
  });

  test("a job with no other records fails", () => {
    expect(mapfold([...SUM, "--skip-bad"], { cwd: folderWith({ "a.csv": "n\nx\n" }), status: 1 }).stderr).toContain(
      "No record is left",
    );
  });

  test("--log-json makes every line on stderr JSON", () => {
    const cwd = folderWith(files);
    expect(parsedLines(mapfold([...SUM, "--log-json", "--skip-bad"], { cwd }).stderr)).toContainEqual(
      expect.objectContaining({ level: "warn", msg: "left out 2 bad records" }),
    );
    expect(parsedLines(mapfold([...SUM, "--log-json"], { cwd, status: 1 }).stderr).at(-1)).toMatchObject({
      level: "error",
      record: { file: "a.csv", line: 4 },
    });
  });
});

test("--stats and --report describe the job, and the manual has every name", () => {
  const cwd = folderWith({ a: "b a\nb\n" });
  mapfold(["wordcount", "a", "--stats", "stats.json", "--report", "report.html"], { cwd });
  const stats = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  expect(stats.counters).toMatchObject({
    inputBytes: 6,
    mapInputRecords: 2,
    mapOutputRecords: 3,
    reduceInputGroups: 2,
    outputRecords: 2,
    outputBytes: 8,
  });
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toMatch(/<title>.*wordcount/);
  const manual = readFileSync(new URL("../../docs/options.md", import.meta.url), "utf8");
  expect(Object.keys({ ...stats, ...stats.counters }).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
