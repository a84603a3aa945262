import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Stats } from "../../src/core/stats.ts";
import { CLI, cli, folderWith, wordsOf } from "../helpers.ts";

const FILES = { "a.jsonl": 'x\n{"a":1}\n' };
const ALL = /^\{"file":"a.jsonl","line":1,.*\n1\t1\n\{\n {2}"job": "group",[^]*\n\}\n$/;

test.each([
  ["w", "/dev/stdout", "/dev/fd/1"],
  ["a", "log", "/dev/stdout"],
])("side files add to a stdout that is a file opened with %s, as %s and %s", (flag, rejects, stats) => {
  const cwd = folderWith({ ...FILES, log: "before\n" });
  const log = openSync(join(cwd, "log"), flag);
  const args = wordsOf(`group --by a --rejects ${rejects} --stats ${stats} a.jsonl`);
  expect(spawnSync(process.execPath, [CLI, ...args], { cwd, stdio: ["ignore", log, "ignore"] }).status).toBe(0);
  closeSync(log);
  const text = readFileSync(join(cwd, "log"), "utf8");
  expect(text.startsWith("before\n")).toBe(flag === "a");
  expect(text.replace("before\n", "")).toMatch(ALL);
});

test("side files add to streams that are pipes", () => {
  const { stdout, stderr } = cli(
    "group --by a --rejects /dev/stdout --stats /dev/stdout --report /dev/stderr a.jsonl",
    FILES,
  );
  expect(stdout).toMatch(ALL);
  expect(stderr).toMatch(/^<!doctype html>[^]*<\/html>\s*mapfold: left out 1 bad record/);
});

test("a descriptor that is not open is refused before the job", () => {
  expect(cli("group --stats /dev/fd/999 a.jsonl", FILES, { status: 2 }).stderr).toContain("can't write /dev/fd/999");
});

test("the statistics count the job's input once, and each step by itself", () => {
  const { read } = cli("wordcount --top 1 --stats s.json --report r.html in", { in: "a b\nb c\nb\n" });
  const { counters, steps }: Stats = JSON.parse(read("s.json"));
  expect(counters).toMatchObject({ inputBytes: 10, mapInputRecords: 3, outputRecords: 1, outputBytes: 4 });
  expect(steps).toMatchObject([
    { counters: { inputBytes: 10, mapInputRecords: 3, mapOutputRecords: 5, outputRecords: 3 } },
    { counters: { mapInputRecords: 3, outputRecords: 1, outputBytes: 4 } },
  ]);
  expect(read("r.html")).toContain("<th>Step 2</th>");
});

test("csv output leaves a lone dash alone, and still guards what follows one", () => {
  expect(cli("group --format lines --by _record --output-format csv in", { in: "-\n-x\n" }).stdout).toBe(
    "_record,count\n-,1\n'-x,1\n",
  );
});

test("--overwrite replaces a result that a file manager has looked at", () => {
  const files = { in: "a\n", "out/_SUCCESS": "", "out/.DS_Store": "x", "out/Thumbs.db": "x" };
  expect(cli("sort -o out --overwrite in", files).read("out/part-r-00000")).toBe("a\n");
});
