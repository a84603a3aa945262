import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listOf, Random } from "../../../src/benchmark/random.ts";
import { sum } from "../../../src/core/sum.ts";
import { MIB } from "../../../src/core/units.ts";
import type { Planning } from "../../../src/engine/task/step.ts";
import { patterns } from "#dist/index.js";
import { patternsJob } from "../../../src/programs/patterns/plan.ts";
import { cli, mapfold, wordsOf } from "../../helpers.ts";
import { property, textOf } from "../../property.ts";
import { engine, outputOf, partsOf, textOfLines } from "../sweep.ts";
import { makeLog, templatesIn } from "./made-logs.ts";

const countsIn = (text: string) => text.match(/\d+$/gm)?.map(Number) ?? [];

const oddLine = textOf([..."ab1 \t\\\"'=[]():.#,é\u00a0", "<*>", "user ", "\x1b[1m"]);
const log = fc.record({
  templates: fc.constantFrom(...templatesIn("tuning").values()),
  seed: fc.nat(),
  hasHeaders: fc.boolean(),
  odd: fc.array(oddLine),
  engine,
});

property("the result is the same in any order, on any engine, in one pass or two", 8, log, async (given) => {
  const lines = [...makeLog(given.templates, 300, given.seed, given.hasHeaders).lines, ...given.odd];
  const { text } = await outputOf(patterns, { format: "lines", workers: 1 }, lines);
  const counts = countsIn(text);
  expect([sum(counts), counts]).toEqual([lines.length, counts.toSorted((a, b) => b - a)]);
  new Random(given.seed).shuffle(lines);
  for (const agg of ["count", "count:_file!=none"])
    expect((await partsOf(patterns, { format: "lines", agg }, given.engine, lines)).parts).toEqual([text]);
});

const APP_LOG = `2024-03-01 10:00:00 INFO paid by user ann in 5 ms
2024-03-01 11:00:00 INFO paid by user bo in 7 ms
2024-03-02 10:00:00 INFO paid by user cy in 30 ms
2024-03-02 10:00:01 ERROR disk 2 is full
\tat Disk.write(Disk.java:7)
`;
const [PAID, FULL] = ["paid by user <*> in <*>", "disk <*> is full"];

describe("the options of group", () => {
  const files = { "a.log": APP_LOG, "levels.csv": "level,team\nINFO,web\nERROR,ops\n" };
  test.each([
    [
      "--by time:1d --pivot time",
      `pattern\t2024-03-01T00:00:00Z\t2024-03-02T00:00:00Z\n${PAID}\t2\t1\n${FULL}\t0\t1\n`,
    ],
    ["--extract 'message~(?<ms>\\d+) ms' --agg p50:ms,count", `${PAID}\t7\t3\n${FULL}\t\t1\n`],
    ["--agg first:level", `${FULL}\tERROR\n${PAID}\tINFO\n`],
    ["--by level,pattern --top 1", `${PAID}\tINFO\t3\n`],
    ["--having pattern~disk --calc 'twice=2 * count'", `${FULL}\t1\t2\n`],
    ["--order count --agg n=count,count --header", `pattern\tn\tcount\n${FULL}\t1\t1\n${PAID}\t3\t3\n`],
    ["--where level=INFO --since 2024-03-02", "paid by user cy in <*>\t1\n"],
    ["--lookup levels.csv --on level --by team", `${PAID}\tweb\t3\n${FULL}\tops\t1\n`],
    ["--of level", "INFO\t3\nERROR\t1\n"],
    ["--let 'word=message.slice(0, 4)' --of word", "paid\t3\ndisk\t1\n"],
    ["--grep nothing", ""],
  ])("%s", (options, expected) => expect(cli(`patterns ${options} a.log`, files).stdout).toBe(expected));

  test("--route puts the same patterns into parts", () => {
    const { read } = cli("patterns --route level=ERROR -o out a.log", files);
    expect([read("out/part-r-00000"), read("out/part-r-00001")]).toEqual([`${FULL}\t1\n`, `${PAID}\t3\n`]);
  });

  test("a pipe is read once, and each record counts once, though --by takes two passes", () => {
    const { stdout, read } = cli("patterns --by level --stats stats.json", {}, { input: APP_LOG });
    expect(stdout).toBe(`${PAID}\tINFO\t3\n${FULL}\tERROR\t1\n`);
    expect(JSON.parse(read("stats.json")).counters.mapInputRecords).toBe(4);
  });

  test("--cache keeps the shapes, and the patterns are learned anew", () => {
    const { cwd } = cli("patterns --cache cache a.log", files);
    writeFileSync(join(cwd, "b.log"), "2024-03-03 10:00:00 INFO paid by user di in 1 s\n");
    const run = (options: string) => mapfold(wordsOf(`patterns --cache cache ${options} a.log b.log`), { cwd });
    expect(run("--stats stats.json").stdout).toBe(`${PAID}\t4\n${FULL}\t1\n`);
    expect(JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8")).counters.cachedBytes).toBe(APP_LOG.length);
    expect(run("--by level").stderr).toContain("reads the input twice");
  });

  test.each([
    ["--where pattern~disk", "--having"],
    ["--let pattern=level", "another name"],
    ["--of mesage", '"mesage"'],
  ])("%s is refused", (options, advice) => {
    expect(cli(`patterns ${options} a.log`, files, { status: 2 }).stderr).toContain(advice);
  });
});

test("a back end that can't run steps ahead, as Spark's, is refused by the plan", async () => {
  await expect(patternsJob({}).plan({} as Planning)).rejects.toThrow("leave out --spark");
});

describe("where the message is", () => {
  const files = {
    "a.jsonl": '{"msg":"got 1\\nmore"}\n{"message":"got 2","msg":"other"}\n{"id":3}\n',
    "b.csv": 'n,Message\n1,got 3\n2,"got 4"\n',
    "c.log": 'level=info msg="got 9" id=1\nlevel=info msg="got 5"\n',
    "d.log": "Mar  1 10:00:00 host app[1]: got 6\n",
    "e.txt": "got 7\ngot 8\n",
  };
  test("each input has its own field", () => {
    expect(cli(`patterns ${Object.keys(files).join(" ")}`, files).stdout).toBe('got <*>\t9\n{"id":<*>}\t1\n');
  });

  test.each([
    ["a table", "at|7|up\nat|8|up\nat|9|up\n", "at|<*>|up\t3\n"],
    ["logfmt", "n=1 of 2\nall done\nn=2 of 2\n", "n=<*> of <*>\t2\nall done\t1\n"],
    ["JSON lines", 'got 1\n{"a":1}\ngot 2\n', 'got <*>\t2\n{"a":<*>}\t1\n'],
    ["a log with stack traces", `10:00:00 up\n${"got 1\n".repeat(9)}`, "got <*>\t9\n<*> up\t1\n"],
  ])("lines that only seem to be %s all count", (_, input, expected) => {
    expect(cli("patterns", {}, { input }).stdout).toBe(expected);
  });

  test("a line may have any bytes", () => {
    const input = Buffer.from("caf\xe9 1\ncaf\xe9 2\n", "latin1");
    expect(cli("patterns", {}, { input }).stdout).toBe("caf\ufffd <*>\t2\n");
  });
});

describe("where every line differs", { timeout: 120_000 }, () => {
  const random = new Random(1);
  const run = (options: string, lines: string[]) => {
    const { stdout, read } = cli(`patterns ${options} --stats stats.json a.log`, { "a.log": textOfLines(lines) });
    return { stdout, peakBytes: JSON.parse(read("stats.json")).peakRssBytes };
  };

  test("a rare kind of message is still found among the flood", () => {
    const flood = listOf(1_000_000, () => `login failed for q${random.word(8)}q on console`);
    const rare = "ann bo cy di flo".split(" ").map((name) => `mail for ${name} was returned`);
    const { stdout, peakBytes } = run("--memory 256M --workers 2", [...flood, ...rare]);
    expect(peakBytes).toBeLessThan(256 * MIB);
    expect(stdout).toBe("login failed for <*> on console\t1000000\nmail for <*> was returned\t5\n");
  });

  test("the cap holds, the counts are exact, and the engine has no say", () => {
    const lines = listOf(300_000, () => listOf(random.between(1, 16), () => random.word(2, 9)).join(" "));
    const capped = run("--memory 256M --workers 2", lines);
    expect(capped.peakBytes).toBeLessThan(256 * MIB);
    expect(sum(countsIn(capped.stdout))).toBe(lines.length);
    const other = run("--memory 1G --workers 3 --split-size 3M --agg count:_file!=none", lines.reverse());
    expect(other.stdout === capped.stdout).toBe(true);
  });
});
