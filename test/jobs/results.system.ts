// Columns, range partitions, counters and long loops, in real runs.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesIn } from "../helpers.ts";
import { exactSum } from "../job-models.ts";
import { numbered, run } from "./jobs.ts";

describe("columns", () => {
  const emitting = (columns: string, pairs: string) =>
    `{ reducers: 0, columns: "${columns}".split(","), map(_, emit) { for (const pair of ${pairs}) emit(...pair); } }`;
  const ONE_LINE = { in: "x\n" };

  test("take an object's members by name, or else in order", () => {
    const job = emitting(
      "k,a,b",
      `[["name", { b: 2, a: 1 }], ["lacks", { b: [2] }], ["more", { c: 3, a: 1, b: 2 }], ["order", { x: 1, y: 2 }],
        [["tuple", 1], 2], ["typed", new Int8Array([1, 2])], [{ b: 2, k: "alone" }], [null, { k: "value", b: 2 }], [null, [1, 2]]]`,
    );
    expect(run(job, "--output-format csv in", ONE_LINE).stdout).toBe(
      "k,a,b\nname,1,2\nlacks,,[2]\nmore,1,2\norder,1,2\ntuple,1,2\ntyped,1,2\nalone,,2\nvalue,,2\n,1,2\n",
    );
  });

  test("name the members of jsonl, and head an empty table", () => {
    const job = `{ map: (line, emit) => emit(line, 1), reduce: [sum, count], columns: ["word", "sum", "n"] }`;
    const { stdout } = run(job, "--output-format jsonl in", { in: "a\nb\n" });
    expect(stdout).toBe('{"word":"a","sum":1,"n":1}\n{"word":"b","sum":1,"n":1}\n');
    expect(run(job, "--output-format csv in", { in: "" }).stdout).toBe("word,sum,n\n");
  });

  test.for([
    ['[["k", [1, 2, 3]]]', "the job has 3 columns, and the pair [ 'k', [ 1, 2, 3 ] ] makes 4 cells"],
    ['[["k", { b: 1, x: 2 }]]', `the member "b" of { b: 1, x: 2 } would be in the column "a"`],
  ])("refuse %s", ([pairs, message]) => {
    expect(run(emitting("k,a,b", pairs), "in", ONE_LINE, { status: 1 }).stderr).toContain(message);
  });
});

describe('partition: "range"', () => {
  const COUNT = 200_000;
  const input = { in: numbered(COUNT, (index) => String((index * 7919) % COUNT)) };
  const partsOf = (job: string) => {
    const { _SUCCESS, ...parts } = filesIn(join(run(job, "-R 4 -o out in", input).cwd, "out"));
    return Object.values(parts);
  };

  test("makes parts of similar size that are in order end to end", () => {
    const parts = partsOf(`{ partition: "range", order: ["desc"], map: (line, emit) => emit(Number(line)) }`);
    expect(parts.join("") === numbered(COUNT, (index) => String(COUNT - 1 - index))).toBe(true);
    for (const part of parts) expect(Math.abs(part.split("\n").length / COUNT - 1 / 4)).toBeLessThan(0.06);
  });

  test("keeps a group whole, and gives a job that keeps state each part as one task", () => {
    const parts =
      partsOf(`{ partition: "range", groupBy: 1, map: (line, emit) => emit([line % 100, line], "x".repeat(50)),
      reduce: (key, values, emit) => emit(key, [...values].length),
      cleanup: (emit, { phase }) => phase === "reduce" && emit("end") }`);
    expect(parts.map((part) => part.indexOf("end\n") - part.length)).toEqual([-4, -4, -4, -4]);
    expect(parts.join("").replaceAll("end\n", "")).toBe(numbered(100, (key) => `${key}\t${COUNT / 100}`));
  });
});

test("several parts of a value are tallied exactly, whatever they are and whenever they first come", () => {
  const valueOf = (n: number) => ({
    a: n % 5 ? 10 ** ((n % 61) - 30) : null,
    b: n < 3000 ? undefined : n % 97 ? n : `s${n}`,
  });
  const job = `{ map: (line, emit) => emit(line % 2, (${valueOf})(Number(line))),
    reduce: [sum.of("a"), count, min.of("b"), distinct.of("b"), percentile(50).of("a")] }`;
  const rows = [0, 1].map((key) => {
    const values = Array.from({ length: 3000 }, (_, half) => valueOf(2 * half + key));
    const [as, bs] = [values.flatMap(({ a }) => a ?? []), values.flatMap(({ b }) => b ?? [])];
    const median = as.toSorted((x, y) => x - y)[Math.ceil(as.length / 2) - 1];
    return `${[key, exactSum(as), 3000, bs.find((b) => typeof b === "string"), bs.length, median].join("\t")}\n`;
  });
  for (const args of ["in", "--split-size 4K in"])
    expect(run(job, args, { in: numbered(6000) }).stdout).toBe(rows.join(""));
});

test("the user hears of a member that no value has", () => {
  const { stderr } = run(`{ map: (line, emit) => emit(line, { ms: 1 }), reduce: [sum.of("ms"), sum.of("sm")] }`, "in", {
    in: "a\n",
  });
  expect(stderr).toBe('mapfold: an aggregator takes the member "sm", which none of its values had\n');
});

test("a job's counters go to stderr, unless it is to be quiet", () => {
  const job = "{ map: (line, emit, context) => context.count(line, 0.1) }";
  const files = { in: "b\n".repeat(10) + "a\n" };
  expect(run(job, "in", files).stderr).toBe("mapfold: the job's counters\n  a: 0.1\n  b: 1\n");
  expect(run(job, "--quiet in", files).stderr).toBe("");
});

test("many rounds keep to the memory cap, and leave no scratch files on the way", () => {
  const job = `chain({ map: (line, emit) => emit(line, 0) }, iterate(chain(
    { map: ([key, n], emit) => emit(key, n + 1), reducers: 0 },
    { map([key], emit) {
        const files = process.getBuiltinModule("node:fs").readdirSync("tmp", { recursive: true });
        emit(key, files.length);
      } }), { max: 150 }))`;
  const { stdout, read, cwd } = run(job, "--memory 256M --tmp-dir tmp --stats stats.json in", { in: "a\n" });
  expect(Number(stdout.split("\t")[1])).toBeLessThan(20);
  expect(JSON.parse(read("stats.json")).peakRssBytes).toBeLessThan(256 << 20);
  expect(readdirSync(join(cwd, "tmp"))).toEqual([]);
});

test("an until that throws is blamed", () => {
  const job = "chain({ map() {} }, iterate({ map() {} }, { max: 2, until: (counters) => counters.a.b.c }))";
  expect(run(job, "in", { in: "a\n" }, { status: 1 }).stderr).toContain("in until: TypeError");
});
