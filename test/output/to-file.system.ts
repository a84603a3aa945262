import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filter } from "#dist/index.js";
import { csvCell } from "../../src/output/escape.ts";
import { cli, filesIn, folderWith, mapfold, wordsOf } from "../helpers.ts";
import { property, textOf } from "../property.ts";

const FILES = {
  "a.csv": 'k;n\nb;2\n"a,";1\nb;2\n',
  "twice.csv": "k,k,\nx,1,2\n",
  "thrice.csv": "k,k_3,k\nx,y,z\n",
  "old.csv": "road,n,road_1\nx,1,y\n",
  "new.csv": "n,road_1,zip,road\n2,Y,7,X\n",
  "own.csv": "_file,n\nfirst.log,1\n",
  "empty.csv": "k,n\n",
  "groups.csv": "Who,Values,\nuser,m,n\na,3,1\nb,4,2\n",
  "spans.csv": "Who,Who,Values\nuser,item,n\na,x,1\nb,y,2\n",
  "teams.csv": "user,x\nb,1\n",
  "trailing.csv": "k,n,\nx,1,\ny,2,\n",
  "bare.csv": "1,2\n3,4\n",
  "e.jsonl": '{"k":"b","in":{"n":2}}\n{"k":"a","list":[1,{"x":2}]}\n',
  "e.json": '[\n {"k":\n  1},\n {"k": 2}\n]\n',
  "l.log": "b=1 a=2\nc=3\n",
  "w.txt": "b a\nb\n",
  "named.mjs": 'export default { columns: ["line", "size"], map(line, emit) { emit(line, { size: line.length }); } };',
};
const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

test.each([
  ["group --by k a.csv", "r.tsv", "k\tcount\na,\t1\nb\t2\n"],
  ["group --by k a.csv -R 2", "r.txt", "a,\t1\nb\t2\n"],
  ["wordcount --top 1 w.txt", "r.jsonl", '{"word":"b","count":2}\n'],
  ["run --map emit(line,[1,2]) w.txt", "r.csv", "key,value1,value2\nb,1,2\nb a,1,2\n"],
  ["run named.mjs w.txt", "r.csv", "line,size\nb,1\nb a,3\n"],
  ["filter a.csv", "r.txt", FILES["a.csv"]],
  ["filter --where n>1 --limit 1 a.csv", "r.csv", "k,n\nb,2\n"],
  ["filter twice.csv", "r.csv", "k,k_2,3\nx,1,2\n"],
  ["filter thrice.csv", "r.csv", "k,k_3,k_3_3\nx,y,z\n"],
  ["filter old.csv new.csv", "r.csv", "road,n,road_1,zip\nx,1,y,\nX,2,Y,7\n"],
  ["sort --by road old.csv new.csv", "r.csv", "road,n,road_1,zip\nX,2,Y,7\nx,1,y,\n"],
  ["filter twice.csv l.log", "r.csv", "k,k_2,3,b,a,c\nx,1,2,,,\n,,,1,2,\n,,,,,3\n"],
  ["filter own.csv", "r.csv", FILES["own.csv"]],
  ["filter empty.csv", "r.tsv", "k\tn\n"],
  ["filter groups.csv", "r.csv", "user,m,n\na,3,1\nb,4,2\n"],
  ["filter --where n>1 spans.csv", "r.csv", "user,item,n\nb,y,2\n"],
  ["filter --let m=n*2 --where m>2 spans.csv", "r.csv", "user,item,n\nb,y,2\n"],
  ["filter --lookup teams.csv --on user --where x=1 spans.csv", "r.csv", "user,item,n\nb,y,2\n"],
  ["sort --by user spans.csv", "r.csv", "user,item,n\na,x,1\nb,y,2\n"],
  ["filter trailing.csv", "r.csv", "k,n\nx,1\ny,2\n"],
  ["dedupe trailing.csv a.csv --by k --keep-order", "r.tsv", "k\tn\nx\t1\ny\t2\nb\t2\na,\t1\n"],
  ["filter bare.csv", "r.tsv", "1\t2\n1\t2\n3\t4\n"],
  ["filter l.log", "r.csv", "b,a,c\n1,2,\n,,3\n"],
  ["filter e.json", "r.jsonl", '{"k":1}\n{"k": 2}\n'],
  ["sort --by k e.jsonl", "r.tsv", 'k\tin.n\tlist\na\t\t[1,{"x":2}]\nb\t2\t\n'],
  ["sort a.csv", "r.csv", 'k,n\n"a,",1\nb,2\nb,2\n'],
  ["sort --format kv --separator = l.log", "r.csv", "key,value\nb,1 a=2\nc,3\n"],
  ["sort w.txt", "r.csv", "record\nb\nb a\n"],
  ["dedupe a.csv", "r.tsv", "k\tn\na,\t1\nb\t2\n"],
  ["dedupe --by k --count --keep-order a.csv", "r.tsv", "k\tn\tcount\nb\t2\t2\na,\t1\t1\n"],
  ["dedupe --keep-order e.jsonl", "r.jsonl", FILES["e.jsonl"]],
])("%s --to %s", (command, name, content) => {
  expect(cli(`${command} --to ${name}`, FILES).read(name)).toBe(content);
});

test("a field that only the last record of a pipe has is a column too, and a bad record counts once", () => {
  const input = `${'{"a":1}\n'.repeat(50_000)}{oops\n{"a":2,"late":3}\n`;
  const { read, stderr } = cli("filter --where a=2 --skip-bad --split-size 64K --to r.csv", {}, { input });
  expect(read("r.csv")).toBe("a,late\n2,3\n");
  expect(stderr).toBe("mapfold: left out 1 bad record\n");
});

test("a key is found far down among like records, and after a bad record that has it too", () => {
  const like = '{"a":1,"in":{"b":2}}\n'.repeat(20_000);
  const text = `${like}{"a":x,"in":{"c":2}}\n${like}{"a":1,"in":{"c":3}}\n${like}{"a":x,"d":1}\n`;
  const rows = cli("filter --skip-bad --to r.csv a.jsonl", { "a.jsonl": text }).read("r.csv").split("\n");
  expect([rows[0], rows[40_001], rows.length]).toEqual(["a,in.b,in.c", "1,,3", 60_003]);
});

test("a first row that may be a record is not taken for the header in silence", () => {
  const { stderr } = cli("sort --to r.tsv", {}, { input: "Doe,Jo\nRoe,Al\n" });
  expect(stderr).toMatch(/^mapfold: .*--no-header.*\n$/);
});

test("a second row that may be the header is not taken for a record in silence", () => {
  expect(cli("filter --to r.csv spans.csv", FILES).stderr).toMatch(/took "user,item,n" for a record.*name one of its/);
});

test("a last column without a name is kept if even the last row alone fills it", () => {
  const files = { "a.csv": `k,n,,\n${"x,1,,\n".repeat(50_000)}y,2,late,\n` };
  expect(cli("filter --where n=2 --split-size 64K --to r.csv a.csv", files).read("r.csv")).toBe("k,n,3\ny,2,late\n");
});

test("a job's long text is escaped all through", () => {
  const { read } = cli("run --map emit(line) --to r.tsv", {}, { input: "😀\t".repeat(50_000) });
  expect(read("r.tsv") === `key\n${"😀\\t".repeat(50_000)}\n`).toBe(true);
});

const tricky = textOf(["a", '"', "\\", ",", ";", "-", "1", ".", "=", " ", "\t", "é", ":", "{", "}"], 4);

property(
  "cells come through CSV and JSON as they are",
  8,
  fc.array(fc.tuple(tricky, tricky), { minLength: 200 }),
  async (rows) => {
    const records = rows.map(([a, b]) => ({ a, b }));
    const folder = folderWith({ "a.jsonl": jsonLines(records) });
    const written = async (name: string) => {
      await filter({ input: join(folder, "a.jsonl"), fields: "a,b", to: join(folder, name) });
      return readFileSync(join(folder, name), "utf8");
    };
    expect(await written("r.csv")).toBe([["a", "b"], ...rows].map((row) => `${row.map(csvCell).join()}\n`).join(""));
    expect(await written("r.jsonl")).toBe(jsonLines(records));
  },
);

const pathsOf = (object: object, prefix = ""): string[] =>
  Object.entries(object).flatMap(([key, value]) =>
    typeof value === "object" ? pathsOf(value, `${prefix}${key}.`) : prefix + key,
  );
const membersOf = <T>(value: fc.Arbitrary<T>) =>
  fc.dictionary(
    textOf(["k", "m"], 2).map((key) => `k${key}`),
    value,
    { minKeys: 1, maxKeys: 2 },
  );

property(
  "every key of any record is found",
  10,
  fc.array(membersOf(fc.oneof(tricky, membersOf(tricky))), { minLength: 100 }),
  async (records) => {
    const folder = folderWith({ "a.jsonl": jsonLines(records) });
    await filter({ input: join(folder, "a.jsonl"), to: join(folder, "r.csv"), splitSize: 5000 });
    const [header] = parse(readFileSync(join(folder, "r.csv")), { to: 1 });
    expect(header).toEqual([...new Set(records.flatMap((record) => pathsOf(record)))]);
  },
);

test.each([
  ["filter --limit 1 --to r.csv", '{"a":1}\n', 2, "Name them with --fields"],
  ["sort --to r.csv", jsonLines(Array.from({ length: 1001 }, (_, id) => ({ [`k${id}`]: 1 }))), 1, "over 1000 fields"],
  ["run --map emit(1,[...line]) --to r.parquet", "a\nbb\n", 2, "a later one has more"],
  ["filter --to r.csv", '{"_file":"first.log"}\n', 2, "a field of their own named _file"],
  ["filter --format csv --no-header --to r.csv", "a,b\nc,d,e\n", 1, "more cells"],
  ["filter --format jsonl --to r.csv", "[\n{\n", 1, "use --format json"],
  ["group --agg sum:n --to new/er/r.csv", "n,m\nx,1\n", 1, "no number"],
  ["group --agg sum:n --output new/er/out", "n,m\nx,1\n", 1, "no number"],
  [`sort --to new/${"long".repeat(100)}.csv`, "a\n", 1, "too long"],
  ["sort --to r.svg", "a\n", 2, "needs a column of numbers"],
  ["group --agg sum:n --to r.csv", "n,m\nx,1\n", 1, "no number"],
])("%s fails, and leaves nothing", (command, input, status, message) => {
  const { stderr, cwd } = cli(command, {}, { input, status });
  expect(stderr).toContain(message);
  expect(readdirSync(cwd)).toEqual([]);
});

test("a failure leaves the empty folders that were there before it", () => {
  const cwd = folderWith({ "bad.csv": "n\nx\n" });
  mkdirSync(join(cwd, "old"));
  mapfold(wordsOf("group --agg sum:n bad.csv --to old/new/r.csv"), { cwd, status: 1 });
  expect(readdirSync(join(cwd, "old"))).toEqual([]);
});

describe("a file that is there", () => {
  const files = { "a.csv": "n\n1\n", "bad.csv": "n\nx\n", "r.csv": "earlier", "t.csv": "n,m\n1,2\n" };
  const SUM = "group --agg sum:n";

  test.each([
    ["a.csv --to r.csv", 2, "replace this one with --overwrite"],
    ["bad.csv --overwrite --to r.csv", 1, "no number"],
    ["a.csv --overwrite --to ./a.csv", 2, "would write over the input"],
    ["a.csv --lookup t.csv --on n --overwrite --to t.csv", 2, "would write over the input"],
  ])("stays after %s", (rest, status, message) => {
    const { stderr, cwd } = cli(`${SUM} ${rest}`, files, { status });
    expect(stderr).toContain(message);
    expect(filesIn(cwd)).toEqual(files);
  });

  test("stays if it is an input by another name, or a folder", () => {
    const cwd = folderWith({ ...files, "folder.csv/a": "" });
    linkSync(join(cwd, "a.csv"), join(cwd, "hard.csv"));
    const refusal = (rest: string, stdinFile?: string) =>
      mapfold(wordsOf(`${SUM} --overwrite ${rest}`), { cwd, status: 2, stdinFile }).stderr;
    expect(refusal("a.csv --to hard.csv")).toContain("the input");
    expect(refusal("--to a.csv", "a.csv")).toContain("the input");
    expect(refusal("a.csv --to folder.csv")).toContain("no plain file");
  });

  test("is replaced through a link, and stays private", () => {
    const cwd = folderWith(files);
    chmodSync(join(cwd, "r.csv"), 0o600);
    symlinkSync("r.csv", join(cwd, "link.csv"));
    mapfold(wordsOf(`${SUM} a.csv --overwrite --to link.csv`), { cwd });
    expect(readFileSync(join(cwd, "r.csv"), "utf8")).toBe("sum:n\n1\n");
    expect(statSync(join(cwd, "r.csv")).mode & 0o777).toBe(0o600);
  });

  test("stays if it appears while the job runs", () => {
    const job = 'import fs from "node:fs"; export default { map() { fs.writeFileSync("new.csv", "other"); } };';
    const { stderr, read } = cli("run job.mjs a.csv --to new.csv", { ...files, "job.mjs": job }, { status: 2 });
    expect([stderr, read("new.csv")]).toEqual([expect.stringContaining("exists already"), "other"]);
  });
});

test("an output folder that is named like a file gets a pointer to --to", () => {
  const { stderr, read } = cli("wordcount w.txt -o out.csv", FILES);
  expect(stderr).toBe("mapfold: out.csv is a folder of parts; for one file, use --to out.csv\n");
  expect(read("out.csv/part-r-00000")).toBe("a\t1\nb\t2\n");
});
